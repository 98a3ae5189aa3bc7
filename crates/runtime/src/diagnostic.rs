//! A user's mistake, with where it is and what to do about it.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Deserialize, Serialize};

/// Whether a diagnostic stops a tree from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The tree cannot run.
    Error,
    /// The tree can run, but probably not as meant.
    Warning,
}

/// A problem in a user's file. It prints in the manner of rustc, with the source line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Parts {
    severity: Severity,
    code: String,
    message: String,
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    node: Option<usize>,
    help: Option<String>,
    excerpt: Option<Excerpt>,
}

/// The offending line, and the bytes of it to underline.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Excerpt {
    text: String,
    span: Range<usize>,
}

impl Diagnostic {
    /// Makes an error in `file`. The `code` is a short stable name, such as `unknown-leaf`.
    pub fn error(code: &str, file: &str, message: impl Into<String>) -> Self {
        Self(Box::new(Parts {
            severity: Severity::Error,
            code: code.to_owned(),
            message: message.into(),
            file: file.to_owned(),
            line: None,
            column: None,
            node: None,
            help: None,
            excerpt: None,
        }))
    }

    /// Makes a warning about `file`.
    pub fn warning(code: &str, file: &str, message: impl Into<String>) -> Self {
        Self::error(code, file, message).softened()
    }

    /// Turns the diagnostic into a warning.
    #[must_use]
    pub fn softened(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    /// Adds what to do about it.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into();
        self
    }

    /// Points at these bytes of the file, whose whole text is `source`.
    #[must_use]
    pub fn at(self, source: &str, span: Range<usize>) -> Self {
        self.located(&Lines::new(source), span)
    }

    pub(crate) fn located(mut self, lines: &Lines<'_>, span: Range<usize>) -> Self {
        /// Bytes shown on either side, so that a file written on one line is not shown whole.
        const CONTEXT: usize = 240;
        let source = lines.source;
        let start = source.floor_char_boundary(span.start);
        let number = lines.number(start);
        let line = lines.span(number);
        let from = source.floor_char_boundary(line.start.max(start.saturating_sub(CONTEXT)));
        let to = source.floor_char_boundary(line.end.min(start + CONTEXT));
        let end = source.floor_char_boundary(span.end.clamp(start, to));
        self.0.line = Some(number);
        self.0.column = Some(from - line.start + source[from..start].chars().count() + 1);
        let text = source[from..to].to_owned();
        self.0.excerpt = Some(Excerpt { text, span: start - from..end - from });
        self
    }

    /// Points at `word` in a line, or at all of the line if the word is not there.
    pub(crate) fn on_line(self, lines: &Lines<'_>, number: usize, word: &str) -> Self {
        let line = lines.span(number);
        let text = &lines.source[line.clone()];
        let (offset, length) = match find_word(text, word) {
            Some(offset) => (offset, word.len()),
            None => (text.len() - text.trim_start().len(), text.trim().len()),
        };
        self.located(lines, line.start + offset..line.start + offset + length)
    }

    /// Says which node is at fault, by its position in [`Document::nodes`](crate::Document::nodes).
    #[must_use]
    pub fn on_node(mut self, node: usize) -> Self {
        self.0.node = Some(node);
        self
    }

    /// Says whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Whether it stops a tree from running.
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// The short stable name of this kind of problem.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// Says what is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file's path within the project, with forward slashes.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The line, from 1, unless the problem is with the whole file.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The column, from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.column
    }

    /// The node at fault, as its position in [`Document::nodes`](crate::Document::nodes).
    pub fn node(&self) -> Option<usize> {
        self.0.node
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Gives the full report, with or without a terminal's colours.
    pub fn render(&self, coloured: bool) -> String {
        let parts = &*self.0;
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&parts.message).id(&parts.code));
        group = match (&parts.excerpt, parts.line) {
            (Some(excerpt), Some(line)) => group.element(
                Snippet::source(&excerpt.text)
                    .line_start(line)
                    .path(&parts.file)
                    .annotation(AnnotationKind::Primary.span(excerpt.span.clone())),
            ),
            _ => group.element(Origin::path(&parts.file)),
        };
        if let Some(help) = &parts.help {
            group = group.element(Level::HELP.message(help));
        }
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

/// The errors that kept something from loading. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Errors(Vec<Diagnostic>);

impl Errors {
    /// Passes if none of `diagnostics` is an error.
    ///
    /// # Errors
    /// Gives those that are.
    pub fn check(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Result<(), Self> {
        let errors: Vec<_> = diagnostics.into_iter().filter(Diagnostic::is_error).collect();
        if errors.is_empty() { Ok(()) } else { Err(Self(errors)) }
    }

    /// Lists the errors.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Errors {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reports: Vec<_> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&reports.join("\n\n"))
    }
}

impl std::error::Error for Errors {}

/// Where each line of a text starts.
pub(crate) struct Lines<'a> {
    source: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(source: &'a str) -> Self {
        let breaks = source.match_indices('\n').map(|(offset, _)| offset + 1);
        Self { source, starts: std::iter::once(0).chain(breaks).collect() }
    }

    /// Gives the line, from 1, that holds a byte.
    pub fn number(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    fn span(&self, number: usize) -> Range<usize> {
        let index = number.clamp(1, self.starts.len()) - 1;
        self.starts[index]..self.starts.get(index + 1).map_or(self.source.len(), |next| next - 1)
    }
}

/// Finds where `word` stands in `text` with no letter, digit or underscore against it.
pub(crate) fn find_word(text: &str, word: &str) -> Option<usize> {
    let joins = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word).map(|(offset, _)| offset).take_while(|_| !word.is_empty()).find(
        |&offset| {
            !text[..offset].ends_with(joins) && !text[offset + word.len()..].starts_with(joins)
        },
    )
}
