//! Games as CSV: a row for each move, with the position before it as the mover saw it. Rows are written as games end.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use tickwright_arena::lab::Lab;
use tickwright_arena::learning::{Example, Features};
use tickwright_arena::tells::Subject;
use tickwright_world::MOST_SEATS;

use crate::disk::save;
use crate::lab::report::{Cell, Table};

const FIRST_COLUMNS: &str = "game ply turn seat studied move pattern legal_moves outcome";

/// Writes a file, whole or not at all. It replaces an earlier table of games, and no other file.
pub fn save(
    file: &Path,
    lab: &Lab,
    subject: &Subject,
    count: &(dyn Fn(usize) + Sync),
) -> Result<()> {
    Table::new("games", FIRST_COLUMNS, std::iter::empty()).check_replaceable(file)?;
    save::write_with(file, |out| write(out, lab, subject, count))
}

/// `count` is told how many games there have been so far.
pub fn write(
    out: &mut (dyn Write + Send),
    lab: &Lab,
    subject: &Subject,
    count: &(dyn Fn(usize) + Sync),
) -> Result<()> {
    let features = Features::of_spec(lab.arena.worlds().spec(subject.world())?)?;
    let of_position = features.position[1..].iter().map(ToString::to_string);
    let names = of_position.chain(features.moves.iter().map(|name| format!("move_{name}")));
    let names: Vec<_> = names.map(|name| name.replace(char::is_whitespace, "_")).collect();
    let columns = format!("{FIRST_COLUMNS} {}", names.join(" "));
    let mut rows = Rows { out, columns, written: 0, held: None };
    let mut result = Ok(());
    let mut seen = 0;
    lab.examples(subject, |example| {
        seen += 1;
        count(seen);
        if result.is_ok() {
            result = rows.add(example);
        }
        if result.is_err() {
            lab.brake.abort();
        }
    })?;
    result?;
    ensure!(!lab.brake.is_on(), "it was stopped before the last game");
    rows.write_held()
}

struct Rows<'a> {
    out: &'a mut (dyn Write + Send),
    columns: String,
    /// The number of games that have been written.
    written: usize,
    /// The latest game, and whether each seat is studied. It waits, since a game comes once for each that is.
    held: Option<(Example, [bool; MOST_SEATS])>,
}

impl Rows<'_> {
    fn add(&mut self, example: Example) -> Result<()> {
        if let Some((held, studied)) = &mut self.held
            && !studied[example.seat]
            && held.decisions == example.decisions
        {
            studied[example.seat] = true;
            return Ok(());
        }
        self.write_held()?;
        let studied = std::array::from_fn(|seat| seat == example.seat);
        self.held = Some((example, studied));
        Ok(())
    }

    fn write_held(&mut self) -> Result<()> {
        let Some((example, studied)) = self.held.take() else { return Ok(()) };
        let number = |number: f64| Cell::Number(Some((number * 1e4).round() / 1e4 + 0.0), 4);
        let rows = example.decisions.iter().enumerate().map(|(ply, made)| {
            let counts =
                [self.written, ply + 1, made.turn as usize, made.seat, studied[made.seat].into()]
                    .map(Cell::from);
            let told = [
                made.notation.as_str().into(),
                made.pattern.as_str().into(),
                made.options.len().into(),
            ];
            let outcome = Cell::Share(example.result_of(made.seat));
            let features = made.position_of(made.seat)[1..]
                .iter()
                .copied()
                .chain(made.options[made.chosen].iter().map(|&feature| feature.into()));
            counts.into_iter().chain(told).chain([outcome]).chain(features.map(number)).collect()
        });
        let csv = Table::new("games", &self.columns, rows).to_csv()?;
        let without_header = csv.split_once('\n').map_or("", |(_, rows)| rows);
        self.out.write_all(if self.written == 0 { &csv } else { without_header }.as_bytes())?;
        self.written += 1;
        Ok(())
    }
}
