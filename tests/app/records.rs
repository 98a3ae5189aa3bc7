//! Learning from tables of moves. The "people" here are searches, with made-up times.

use serde_json::Value;

use crate::cli::Folder;

const LEARN: &str = "learn folk --world oware --records games.csv";

/// Gives the cells of a table of 30 games, with its heading.
fn table() -> Vec<[String; 4]> {
    let folder = Folder::with(&[]);
    let mut rows = vec![["game", "player", "move", "seconds"].map(str::to_owned)];
    for seed in 0..30 {
        let game = folder.json(&format!("play greedy random --world oware --seed {seed}"), 0);
        for (place, played) in game[0]["moves"].as_array().unwrap().iter().take(24).enumerate() {
            let player = if played["seat"] == 0 { "Zoë" } else { "b" };
            let chosen = played["move"].as_str().unwrap().to_owned();
            rows.push([seed.to_string(), player.to_owned(), chosen, format!("{}.5", place % 2)]);
        }
    }
    rows
}

fn saved(rows: &[[String; 4]], separator: &str, line_end: &str) -> String {
    rows.iter().map(|row| row.join(separator) + line_end).collect()
}

fn learned(folder: &Folder, arguments: &str) -> Value {
    folder.json(&format!("{LEARN} {arguments}"), 0).remove(0)
}

#[test]
fn a_table_is_learned_from_however_a_spreadsheet_saved_it_and_a_bad_row_is_named() {
    let rows = table();
    let clean = saved(&rows, ",", "\n");
    let folder = Folder::with(&[("trees/.keep", ""), ("games.csv", &clean)]);
    let quickly = "--player zoë --kind linear";
    let expected = learned(&folder, quickly);
    assert!(expected["moves"]["accuracy"].as_f64() > Some(0.5), "{expected}");

    let european =
        format!("\u{feff}sep=;\r\n{};;;\r\n", saved(&rows, ";", "\r\n").replace('.', ","));
    let tabs = saved(&rows, "\t", "\r\n").replacen("move", " Move ", 1);
    let wide = format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [european.into_bytes(), wide] {
        std::fs::write(folder.path("games.csv"), bytes).unwrap();
        assert_eq!(learned(&folder, quickly), expected);
    }

    for (column, cell, cause) in [
        (2, "17", "row 6: `17` cannot be played"),
        (2, "", "row 6 has no move"),
        (3, "soon", "row 6: `soon` is not a number of seconds"),
        (0, "", "row 6 does not say which `game`"),
    ] {
        let mut rows = rows.clone();
        rows[5][column] = cell.to_owned();
        folder.write("games.csv", &saved(&rows, ",", "\n"));
        let said =
            String::from_utf8(crate::cli::tickwright(folder.0.path(), LEARN).stderr).unwrap();
        assert!(said.contains(cause), "{cause} in {said}");
    }

    folder.write("games.csv", &clean);
    learned(&folder, "--player zoë");
    assert!(folder.read("data/models/folk.ron").contains("format: 2"));
    let tested = learned(&folder, "--player zoë --test");
    assert!(tested["moves"]["accuracy"].as_f64() > Some(0.5), "{tested}");

    let tells = "tells zoë --world oware --records games.csv --judge vegas:20";
    assert!(folder.run(tells, 1).0.contains("clockwork"));
}
