//! A report as tables, for a terminal, a spreadsheet or a panel.

use std::fmt;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::{Report, words};
use crate::disk::save::{self, Drafts};

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    Count(u64),
    /// A number, and how many decimals it is shown with.
    Number(Option<f64>, usize),
    /// A share from 0 to 1.
    Share(Option<f64>),
}

impl Cell {
    fn to_json(&self) -> Json {
        match self {
            Self::Text(text) => json!(text),
            Self::Count(count) => json!(count),
            Self::Number(number, _) | Self::Share(number) => json!(number),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Text(ref text) => text.replace(char::is_control, " "),
            Self::Count(count) => count.to_string(),
            Self::Number(Some(number), decimals) => format!("{number:.decimals$}"),
            Self::Share(Some(share)) => words::percent(share),
            _ => "–".to_owned(),
        })
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

#[derive(Clone, Debug)]
pub struct Table {
    pub name: &'static str,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// `columns` have spaces between them.
    pub fn new(name: &'static str, columns: &str, rows: impl Iterator<Item = Vec<Cell>>) -> Self {
        Self {
            name,
            columns: columns.split(' ').map(str::to_owned).collect(),
            rows: rows.collect(),
        }
    }

    pub fn to_json(&self) -> Json {
        self.rows
            .iter()
            .map(|row| self.columns.iter().zip(row.iter().map(Cell::to_json)).collect::<Json>())
            .collect()
    }

    /// Adds its CSV to some drafts. It may replace an earlier run's file, which it knows by the first columns.
    pub fn draft_csv(&self, file: &Path, drafts: &mut Drafts) -> anyhow::Result<()> {
        self.check_replaceable(file)?;
        drafts.add(file, &self.to_csv()?)
    }

    /// Fails if a file is there that does not open with this table's first columns.
    pub fn check_replaceable(&self, file: &Path) -> anyhow::Result<()> {
        /// Only the columns after this many can differ between runs.
        const FIXED_COLUMNS: usize = 6;
        let header = self.columns[..self.columns.len().min(FIXED_COLUMNS)].join(",");
        save::check_replaceable(file, &format!("a table of {}", self.name), |start| {
            start.starts_with(&header)
        })
    }

    /// A spreadsheet takes a cell that starts with `=`, `+`, `-` or `@` for a formula, unless an apostrophe comes first.
    pub fn to_csv(&self) -> anyhow::Result<String> {
        let as_text = |text: &str| {
            let is_formula = text.starts_with(['\t', '\r'])
                || text.trim_start().starts_with(['=', '+', '-', '@']);
            format!("{}{text}", if is_formula { "'" } else { "" })
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.columns.iter().map(|column| as_text(column)))?;
        for row in &self.rows {
            writer.write_record(row.iter().map(|cell| match cell {
                Cell::Text(text) => as_text(text),
                Cell::Number(None, _) | Cell::Share(None) => String::new(),
                _ => cell.to_json().to_string(),
            }))?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    }
}

/// A table is shown in aligned columns, with text to the left and numbers to the right.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = self.columns.iter().map(|column| column.replace('_', " ")).collect();
        let lines: Vec<Vec<_>> = [header]
            .into_iter()
            .chain(self.rows.iter().map(|row| row.iter().map(Cell::to_string).collect()))
            .collect();
        let width = |column: usize| {
            lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
        };
        let widths: Vec<_> = (0..self.columns.len()).map(width).collect();
        let aligned = lines.iter().map(|line| {
            let cells = line.iter().zip(&widths).enumerate().map(|(column, (text, &width))| {
                match self.rows.first().map(|row| &row[column]) {
                    Some(Cell::Text(_)) => format!("  {text:width$}"),
                    _ => format!("  {text:>width$}"),
                }
            });
            cells.collect::<String>().trim_end().to_owned()
        });
        f.write_str(&aligned.collect::<Vec<_>>().join("\n"))
    }
}

impl Report {
    pub fn tables(&self) -> [Table; 6] {
        [
            self.pairings(),
            self.players(),
            self.ratings(),
            self.nodes(),
            self.cards(),
            self.each_game(),
        ]
    }

    /// Gives the names of A and B in each pairing.
    fn names(&self) -> Vec<[Cell; 2]> {
        let batch = &self.results.batch;
        batch
            .pairings()
            .into_iter()
            .map(|pairing| pairing.map(|entrant| Cell::Text(batch.name(entrant))))
            .collect()
    }

    pub fn pairings(&self) -> Table {
        let rows = self.names().into_iter().zip(&self.results.tallies).map(|(names, tally)| {
            let rating = tally.pairs.rating();
            let counts = [tally.games, tally.wins[0], tally.wins[1], tally.draws].map(Cell::from);
            let scores = [tally.score(), rating.score_interval[0], rating.score_interval[1]]
                .map(|score| Cell::Share(Some(score)));
            let elos = [rating.elo, rating.interval[0], rating.interval[1]]
                .map(|elo| Cell::Number(elo, 0));
            let rest = [
                tally.first_seat_wins,
                tally.turns()[1] as usize,
                tally.distinct().0,
                tally.faults,
                tally.stalls,
            ]
            .map(Cell::from);
            [&names[..], &counts, &scores, &elos, &rest].concat()
        });
        let columns = "a b games a_wins b_wins draws score score_low score_high elo elo_low elo_high first_seat_wins median_turns distinct_games faults stalls";
        Table::new("pairings", columns, rows)
    }

    /// Gives each player's own games. It has no rows where the entrants play in pairs.
    pub fn players(&self) -> Table {
        let batch = &self.results.batch;
        let mut rows = Vec::new();
        for (pairing, tally) in batch.pairings().into_iter().zip(&self.results.tallies) {
            for (side, sums) in tally.players.iter().enumerate().take(batch.entrants.len()) {
                let entrant = if batch.meeting == tickwright_arena::lab::Meeting::Together {
                    side
                } else {
                    pairing[side % 2]
                };
                let [low, high] = sums.win_interval();
                let mut row = vec![Cell::Text(words::with_role(batch, entrant))];
                row.extend([sums.games, sums.wins, sums.draws].map(Cell::from));
                row.extend([sums.win_rate(), low, high].map(|share| Cell::Share(Some(share))));
                row.push(Cell::Number(Some(sums.mean_score()), 2));
                rows.push(row);
            }
        }
        Table::new(
            "players",
            "player games wins draws won won_low won_high mean_score",
            rows.into_iter(),
        )
    }

    pub fn ratings(&self) -> Table {
        let rows = (1..).zip(self.results.standings()).map(|(rank, row): (usize, _)| {
            let name = Cell::Text(self.results.batch.name(row.entrant));
            vec![
                rank.into(),
                name,
                Cell::Number(Some(row.elo), 0),
                Cell::Number(row.margin, 0),
                Cell::Share(Some(row.score)),
                row.games.into(),
            ]
        });
        Table::new("ratings", "rank player elo margin score games", rows)
    }

    /// The ratings, with each row's score against each rank.
    pub fn cross_table(&self) -> Table {
        let mut table = self.ratings();
        let standings = self.results.standings();
        table.columns.extend((1..=standings.len()).map(|rank| format!("v_{rank}")));
        for (cells, row) in table.rows.iter_mut().zip(&standings) {
            cells.extend(
                standings
                    .iter()
                    .map(|other| Cell::Share(row.against[other.entrant].map(|(_, score)| score))),
            );
        }
        table
    }

    /// Gives each side of each pairing: its name and its rival's, the pairing's place, and the side's.
    fn sides(&self) -> impl Iterator<Item = ([Cell; 2], usize, usize)> {
        self.names().into_iter().enumerate().flat_map(|(pairing, [a, b])| {
            [([a.clone(), b.clone()], pairing, 0), ([b, a], pairing, 1)]
        })
    }

    pub fn nodes(&self) -> Table {
        let rows = self.sides().flat_map(|(names, pairing, side)| {
            self.results.tallies[pairing].nodes[side].iter().map(move |node| {
                let place = [(*node.file).into(), node.position.into(), (*node.label).into()];
                let counts = [node.ticks, node.successes, node.failures].map(Cell::from);
                let shares = [node.ran, node.succeeded]
                    .map(|share| [share.games.into(), Cell::Share(share.score())]);
                [&names[..], &place, &counts, shares.as_flattened()].concat()
            })
        });
        let columns = "player against file position node ticks successes failures games_run score_when_run games_succeeded score_when_succeeded";
        Table::new("nodes", columns, rows)
    }

    pub fn cards(&self) -> Table {
        let rows = self.sides().flat_map(|(names, pairing, side)| {
            self.results.tallies[pairing].cards[side].iter().map(move |(name, card)| {
                let own = [
                    name.as_str().into(),
                    card.purchases.into(),
                    Cell::Number(card.usual_turn(), 1),
                    card.bought.games.into(),
                    Cell::Share(card.bought.score()),
                ];
                [&names[..], &own].concat()
            })
        });
        Table::new(
            "cards",
            "player against card purchases mean_turn games_bought score_when_bought",
            rows,
        )
    }

    fn each_game(&self) -> Table {
        let batch = &self.results.batch;
        let names = self.names();
        let rows = self.games.iter().map(|game| {
            let counts =
                [game.turns, game.moves, game.stalls].map(|count| Cell::Count(count.into()));
            [
                &names[game.pairing][..],
                &[
                    game.number.into(),
                    words::seat_in(batch, game).into(),
                    words::result(batch, game).into(),
                ],
                &counts,
            ]
            .concat()
        });
        Table::new("games", "a b game a_seat a_result turns moves stalls", rows)
    }
}
