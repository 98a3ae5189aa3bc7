//! Reads a table as spreadsheets save it: with commas, semicolons or tabs, and with either decimal mark.

use std::path::Path;

use anyhow::{Context, Result, bail};
use csv::StringRecord;
use tickwright_runtime::{MAX_FILE_BYTES, decode};

pub struct Sheet {
    /// The names of the columns, in lower case.
    names: Vec<String>,
    /// The rows that are not blank.
    pub rows: Vec<Row>,
}

pub struct Row {
    /// The row's number, as a spreadsheet shows it.
    pub number: usize,
    cells: StringRecord,
}

impl Row {
    /// A column that the table lacks is blank.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).unwrap_or_default()
    }
}

pub fn number_in(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

impl Sheet {
    pub fn read(file: &Path) -> Result<Self> {
        let read = || {
            let bytes = super::first_bytes(file, MAX_FILE_BYTES + 1)?;
            if bytes.starts_with(b"PK\x03\x04") {
                bail!("it is a workbook; save it as CSV");
            }
            Self::parse(&decode("", &bytes).map_err(|why| anyhow::anyhow!("{}", why.message()))?)
        };
        read().with_context(|| format!("cannot read {}", file.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        // Excel may be told the separator by a first line, which it does not count as a row.
        let text = text
            .strip_prefix("sep=")
            .and_then(|rest| Some(rest.split_once('\n')?.1))
            .unwrap_or(text);
        let heading =
            text.lines().find(|line| line.contains(char::is_alphanumeric)).unwrap_or_default();
        let separator = [b'\t', b';', b',']
            .into_iter()
            .max_by_key(|&mark| heading.matches(char::from(mark)).count());
        let mut builder = csv::ReaderBuilder::new();
        builder
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .delimiter(separator.unwrap_or(b','));
        let mut rows = Vec::new();
        for cells in builder.from_reader(text.as_bytes()).into_records() {
            let cells = cells?;
            // A record's position is before any empty lines that lead up to it.
            let (line, byte) =
                cells.position().map_or((0, 0), |position| (position.line(), position.byte()));
            let skipped =
                text.as_bytes()[byte as usize..].iter().take_while(|&&byte| byte == b'\n').count();
            if cells.iter().any(|cell| !cell.is_empty()) {
                rows.push(Row { number: line as usize + skipped, cells });
            }
        }
        if rows.is_empty() {
            bail!("it is empty");
        }
        let names: Vec<_> = rows.remove(0).cells.iter().map(str::to_lowercase).collect();
        if let Some(long) =
            rows.iter().find(|row| row.cells.iter().skip(names.len()).any(|cell| !cell.is_empty()))
        {
            bail!(
                "row {} has more cells than the first row has names; a cell that holds the separator needs quotes",
                long.number
            );
        }
        Ok(Self { names, rows })
    }

    /// Finds a column by its name in the first row.
    pub fn column(&self, name: &str) -> Result<Option<usize>> {
        let mut places = (0..self.names.len()).filter(|&place| self.names[place] == name);
        let first = places.next();
        if places.next().is_some() {
            bail!("it has two columns called `{name}`");
        }
        Ok(first)
    }

    pub fn needed_column(&self, name: &str) -> Result<Option<usize>> {
        let found = self.column(name)?;
        if found.is_none() {
            bail!("it has no column `{name}`; its first row names {}", self.names.join(", "));
        }
        Ok(found)
    }
}
