//! What an editor asks of a script that has been read. Places are byte offsets.

use std::collections::BTreeSet;
use std::ops::Range;

use super::findings::{Access, Findings};
use super::library::{GLOBALS, Library};
use super::types::{Member, Origin, Type};
use crate::text::lua_text::{KEYWORDS, is_identifier};
use crate::text::syntax::{Language, Token, is_name_char, tokens};

/// A name that follows no dot or colon is completed from this length on, unless completion is asked for.
const SHORTEST_UNASKED: usize = 3;

pub struct Script {
    text: String,
    library: Library,
    found: Findings,
}

/// A name that fits at some place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suggestion {
    pub name: String,
    /// How it is used: `wait(seconds)`.
    pub usage: String,
    pub doc: String,
    /// What choosing it writes before the caret, and after it.
    pub writes: (String, &'static str),
}

#[derive(Debug, Default)]
pub struct Completion {
    /// The part of the script that a suggestion replaces.
    pub span: Range<usize>,
    pub suggestions: Vec<Suggestion>,
}

/// The call that is being written.
#[derive(Debug, PartialEq)]
pub struct SignatureHelp {
    pub usage: String,
    /// The part of `usage` for the argument at the caret.
    pub current: Range<usize>,
    pub doc: String,
}

impl Suggestion {
    fn plain(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            usage: name.to_owned(),
            doc: String::new(),
            writes: (name.to_owned(), ""),
        }
    }

    fn of(member: &Member) -> Self {
        Self { usage: member.usage(), doc: member.doc.clone(), ..Self::plain(&member.name) }
    }
}

impl Script {
    pub(super) fn new(text: &str, library: Library, found: Findings) -> Self {
        Self { text: text.to_owned(), library, found }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// A later mention of one place knows more than an earlier.
    fn member_at(&self, at: usize) -> Option<&Member> {
        self.found
            .mentions
            .iter()
            .rfind(|(span, _)| (span.start..=span.end).contains(&at))
            .map(|(_, member)| &**member)
    }

    pub fn describe(&self, at: usize) -> Option<Suggestion> {
        self.member_at(at)
            .filter(|member| !member.ty.is_vague() || !member.doc.is_empty())
            .map(Suggestion::of)
    }

    pub fn origin(&self, at: usize) -> Option<&Origin> {
        self.member_at(at).map(|member| &member.origin)
    }

    /// Gives the names that could finish the word at the caret.
    pub fn complete(&self, caret: usize, is_asked_for: bool) -> Completion {
        let start = self.text[..caret].trim_end_matches(is_name_char).len();
        let typed = self.text[start..caret].to_lowercase();
        let token = tokens(&self.text, Language::Lua).find(|(_, span)| span.end >= caret);
        let access = self.found.accesses.iter().find(|access| access.mark + 1 == start);
        let mut span = start..caret;
        let mut suggestions = match (token, access) {
            (Some((Token::Comment | Token::Number, _)), _) => Vec::new(),
            (Some((Token::Text, text)), _) if text.start + 1 == start => self.texts_at(text.start),
            (Some((Token::Text, _)), _) => Vec::new(),
            (_, Some(access)) => {
                span.start = access.mark;
                self.members_at(access, caret)
            }
            _ if is_asked_for || typed.len() >= SHORTEST_UNASKED => self.names_at(start, caret),
            _ => Vec::new(),
        };
        let mut seen = BTreeSet::new();
        suggestions.retain(|one| {
            one.name.to_lowercase().contains(&typed) && seen.insert(one.name.clone())
        });
        suggestions.sort_by_key(|one| !one.name.to_lowercase().starts_with(&typed));
        // A finished word needs no finishing, and Enter after it must start a new line.
        let is_finished = suggestions.iter().any(|one| one.name == self.text[start..caret]);
        let is_foreign =
            suggestions.first().is_some_and(|best| !best.name.to_lowercase().starts_with(&typed));
        if !is_asked_for && (is_finished || is_foreign) {
            suggestions.clear();
        }
        Completion { span, suggestions }
    }

    /// Suggests the members that an access could name. Each writes the dot or the colon that it needs, whichever was typed.
    fn members_at(&self, access: &Access, caret: usize) -> Vec<Suggestion> {
        let suggest = |member: &Member| {
            let is_being_typed =
                member.origin.is_in_project() && member.origin.offset == access.name.start;
            let signature = self.library.signature(&member.ty);
            let takes_colon =
                signature.as_ref().is_some_and(|signature| signature.is_method || access.has_colon);
            if is_being_typed || !is_identifier(&member.name) || (access.has_colon && !takes_colon)
            {
                return None;
            }
            let mut suggestion = self.called(member, caret);
            suggestion.writes.0.insert(0, if takes_colon { ':' } else { '.' });
            Some(suggestion)
        };
        self.library.members(&access.owner).into_iter().filter_map(suggest).collect()
    }

    /// A function comes with its brackets, and the caret goes between them if it has parameters.
    fn called(&self, member: &Member, caret: usize) -> Suggestion {
        let mut suggestion = Suggestion::of(member);
        if let Some(signature) =
            self.library.signature(&member.ty).filter(|_| !self.text[caret..].starts_with('('))
        {
            let (before, after) = if signature.params.is_empty() { ("()", "") } else { ("(", ")") };
            suggestion.writes = (format!("{}{before}", member.name), after);
        }
        suggestion
    }

    fn texts_at(&self, quote: usize) -> Vec<Suggestion> {
        let wanted = self.found.texts.iter().filter(|(span, _)| span.start == quote);
        let choices = wanted.flat_map(|(_, ty)| self.library.alternatives(ty));
        choices
            .filter_map(|one| {
                if let Type::Text(text) = one { Some(Suggestion::plain(text)) } else { None }
            })
            .collect()
    }

    /// The fields of a table that is being written come first, and then the nearest variables.
    fn names_at(&self, start: usize, caret: usize) -> Vec<Suggestion> {
        let tables = self.found.entries.iter().filter(|(span, _)| span.start == start);
        let fields = tables.flat_map(|(_, wanted)| self.library.members(wanted));
        let has_value = self.text[caret..].trim_start_matches(' ').starts_with('=');
        let fields = fields.map(|field| Suggestion {
            writes: (format!("{}{}", field.name, if has_value { "" } else { " = " }), ""),
            ..Suggestion::of(field)
        });
        let in_reach = self.found.variables.iter().rev().filter(|(reach, variable)| {
            (reach.start..=reach.end).contains(&start) && variable.origin.offset != start
        });
        let globals = self.library.members(&Type::named(GLOBALS));
        let variables = in_reach.map(|(_, variable)| &**variable).chain(globals);
        let variables = variables.map(|variable| self.called(variable, caret));
        fields.chain(variables).chain(KEYWORDS.map(Suggestion::plain)).collect()
    }

    pub fn signature_help(&self, caret: usize) -> Option<SignatureHelp> {
        let around = self
            .found
            .calls
            .iter()
            .filter(|call| (call.inside.start..=call.inside.end).contains(&caret));
        let call = around.max_by_key(|call| call.inside.start)?;
        if call.blocks.iter().any(|block| block.start < caret && caret < block.end) {
            return None;
        }
        let params = call.signature.params.get(call.first..)?;
        let mut place = call.commas.iter().filter(|&&comma| comma <= caret).count();
        if params.last()?.name == "..." {
            place = place.min(params.len() - 1);
        }
        let mut help = SignatureHelp {
            usage: format!("{}(", call.callee.name),
            current: 0..0,
            doc: call.callee.doc.clone(),
        };
        for (own, param) in params.iter().enumerate() {
            help.usage += if own > 0 { ", " } else { "" };
            let start = help.usage.len();
            help.usage += &if own == place && !param.ty.is_vague() {
                param.usage()
            } else {
                param.name.clone()
            };
            if own == place {
                help.current = start..help.usage.len();
                if !param.doc.is_empty() {
                    help.doc.clone_from(&param.doc);
                }
            }
        }
        help.usage += &format!("){}", call.signature.result_in_words());
        Some(help)
    }
}
