//! Reads a node's fields by their types.
//!
//! Every reader reports what is wrong and returns `None`. Callers read all of a node's fields
//! before they give up on it, so that one pass finds every mistake.

use std::sync::Arc;

use super::Lowering;
use crate::compile::report::{Place, Report, help};
use crate::document::{Entry, Span};
use crate::kinds::{Field, FieldType, Kind};
use crate::lua::lint::KeyUse;
use crate::program::op::{KeyRef, Length, Number, Operand, Threshold};
use crate::{Key, KeyType, Literal, Node, Text};

pub(super) struct Fields<'f, 'a> {
    pub lowering: &'f mut Lowering<'a>,
    pub node: &'f Node,
    pub kind: &'static Kind,
    pub position: u32,
}

impl<'f, 'a> Fields<'f, 'a> {
    pub fn report(&self) -> &'a Report<'a> {
        self.lowering.report
    }

    pub fn place(&self, span: Span) -> Place {
        Place::in_node(self.position, span)
    }

    pub fn error<T>(
        &self,
        code: &str,
        span: Span,
        message: String,
        help: Option<String>,
    ) -> Option<T> {
        self.report().error(code, self.place(span), message, help);
        None
    }

    pub fn wrong<T>(&self, entry: &Entry, expected: &str) -> Option<T> {
        let hint = match &entry.value {
            Literal::Word(word) if expected.contains("quotes") => {
                Some(format!("write `\"{word}\"`"))
            }
            Literal::Text(text) if expected.contains("number") && text.parse::<f64>().is_ok() => {
                Some(format!("write `{text}`, without the quotes"))
            }
            _ => None,
        };
        self.error("wrong-type", entry.span, format!("`{}` must be {expected}", entry.name()), hint)
    }

    /// Gives a field, if it is given.
    pub fn entry(&self, name: &str) -> Option<&'f Entry> {
        self.node.field(name).and(self.node.fields.entry(name))
    }

    /// Reads a field that may be left out. The outer `None` means an error.
    pub fn optional<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut Self, &'f Entry) -> Option<T>,
    ) -> Option<Option<T>> {
        self.entry(name).map_or(Some(None), |entry| read(self, entry).map(Some))
    }

    pub fn required<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut Self, &'f Entry) -> Option<T>,
    ) -> Option<T> {
        match self.entry(name) {
            Some(entry) => read(self, entry),
            None => self.missing(&format!("`{name}`")),
        }
    }

    pub fn missing<T>(&self, what: &str) -> Option<T> {
        // A misspelling of the field has been reported already, and is the same mistake.
        let known = |name| {
            self.kind.field(name).is_some() || crate::kinds::field_rank(None, name) != usize::MAX
        };
        if self.node.fields.items.iter().all(|entry| known(entry.name())) {
            let example = Some(format!("for example: {}", self.kind.example));
            self.error::<T>(
                "missing-field",
                self.node.span,
                format!("{} needs {what}", self.kind.name),
                example,
            );
        }
        None
    }

    /// Gives the one that is given of several fields that stand in for each other.
    pub fn one_of(&self, names: &[&str]) -> Option<&'f Entry> {
        let mut given = names.iter().filter_map(|name| self.entry(name));
        match (given.next(), given.next()) {
            (Some(only), None) => Some(only),
            (Some(first), Some(second)) => {
                let message =
                    format!("`{}` and `{}` cannot both be given", first.name(), second.name());
                self.error(
                    "conflicting-fields",
                    second.name_span,
                    message,
                    help("remove one of them"),
                )
            }
            (None, _) => self.missing(&format!("`{}`", names.join("` or `"))),
        }
    }

    /// Checks the fields that every node takes, and that there are no unknown ones.
    pub fn check_names(&self, parent: Option<&Kind>) {
        for entry in &self.node.fields.items {
            let name = entry.name();
            if let Some(common) = Field::COMMON.iter().find(|field| field.name == name) {
                match (common.ty, self.node.field(name)) {
                    (_, None) | (FieldType::Bool, Some(Literal::Bool(_))) => {}
                    (FieldType::Ranges, Some(Literal::Map(ranges)))
                        if ranges.values().all(|range| range.as_range().is_some()) => {}
                    (FieldType::Ranges, _) => {
                        _ = self.wrong::<()>(entry, "ranges by name, like `{\"speed\": (0, 2)}`")
                    }
                    (FieldType::Bool, _) => _ = self.wrong::<()>(entry, "true or false"),
                    _ => _ = self.text(entry),
                }
            } else if Field::CARRIED.iter().any(|field| field.name == name) {
                if parent
                    .and_then(|parent| parent.child_field)
                    .is_none_or(|field| field.name != name)
                {
                    let readers = Kind::ALL
                        .iter()
                        .filter(|kind| kind.child_field.is_some_and(|field| field.name == name));
                    let readers: Vec<_> = readers.map(|kind| kind.name).collect();
                    let hint =
                        Some(format!("it is read from the children of a {}", readers.join(" or ")));
                    self.report().warning(
                        "no-effect",
                        self.place(entry.name_span),
                        format!("`{name}` does nothing here"),
                        hint,
                    );
                }
            } else if self.kind.field(name).is_some() {
                continue;
            } else if matches!(name, "was" | "args") && !self.node.children().is_empty() {
                self.has_no_effect(name, "it is left from an import's placeholder, and can go");
            } else {
                self.unknown_field(entry, parent);
            }
        }
    }

    fn unknown_field(&self, entry: &Entry, parent: Option<&Kind>) {
        let Some(name) = &entry.name else {
            let example = Some(format!("for example: {}", self.kind.example));
            self.error::<()>(
                "unknown-field",
                entry.span,
                "this value needs a field's name".into(),
                example,
            );
            return;
        };
        let own = self
            .kind
            .fields
            .iter()
            .chain(parent.and_then(|parent| parent.child_field))
            .map(|field| field.name);
        let children =
            [["child"].as_slice(), &["children"]][usize::from(self.kind.arity.most() > 1)];
        let children = children.iter().copied().filter(|_| self.kind.arity.most() > 0);
        let hint = self
            .report()
            .suggest(name, own.chain(children).chain(Field::COMMON.iter().map(|field| field.name)));
        self.error::<()>(
            "unknown-field",
            entry.name_span,
            format!("{} has no field `{name}`", self.kind.name),
            hint,
        );
    }

    pub fn text(&self, entry: &Entry) -> Option<Text> {
        entry.value.as_text().map(Text::from).or_else(|| self.wrong(entry, "text in quotes"))
    }

    /// Reads a choice among words, or the first of them when it is left out.
    pub fn choice(&self, name: &str) -> Option<&'static str> {
        let FieldType::Choice(words) = self.kind.field(name)?.ty else { return None };
        let Some(entry) = self.entry(name) else { return words.first().copied() };
        words.iter().copied().find(|&word| entry.value.as_word() == Some(word)).or_else(|| {
            let written = entry.value.as_word().or(entry.value.as_text()).unwrap_or_default();
            let message = format!("`{name}` cannot be {}", entry.value);
            self.error(
                "wrong-type",
                entry.span,
                message,
                self.report().suggest(written, words.iter().copied()),
            )
        })
    }

    pub fn number(&mut self, entry: &Entry) -> Option<Number> {
        let carried = Field::CARRIED.iter().copied().find(|field| field.name == entry.name());
        self.number_for(self.kind.field(entry.name()).or(carried)?, &entry.value, entry)
    }

    fn number_for(
        &mut self,
        field: &'static Field,
        value: &Literal,
        entry: &Entry,
    ) -> Option<Number> {
        if let Some(name) = value.as_key() {
            return Some(Number::Key(self.key_of_type(name, entry.span, KeyType::Number)?, field));
        }
        let &Literal::Number(number) = value else {
            return self.wrong(entry, "a number or a `Key`");
        };
        match field.check_number(number) {
            Ok(()) => Some(Number::Constant(number)),
            Err(message) => self.error("out-of-range", entry.span, message, None),
        }
    }

    /// Reads a number that is zero when it is left out.
    pub fn number_or_zero(&mut self, name: &str) -> Option<Number> {
        Some(self.optional(name, Self::number)?.unwrap_or(Number::Constant(0.0)))
    }

    /// Reads a length with the node's `up_to`, if it has one.
    pub fn length(&mut self, least: Option<Number>) -> Option<Length> {
        let up_to = self.optional("up_to", Self::number);
        match (least?, up_to?) {
            (Number::Constant(least), Some(Number::Constant(most))) if most < least => {
                let message =
                    format!("`up_to` must be at least the length, {least}, but it is {most}");
                self.error("out-of-range", self.entry("up_to")?.span, message, None)
            }
            (least, up_to) => Some(Length { least, up_to }),
        }
    }

    /// Reads a field that is true or false, and false when it is left out.
    pub fn flag(&self, name: &str) -> Option<bool> {
        match self.entry(name) {
            None => Some(false),
            Some(&Entry { value: Literal::Bool(flag), .. }) => Some(flag),
            Some(other) => self.wrong(other, "true or false"),
        }
    }

    pub fn threshold(&mut self, name: &str) -> Option<Threshold> {
        let Some(entry) = self.entry(name) else { return Some(Threshold::All) };
        let count = match (entry.value.as_word(), entry.value.unwrap_call("Count")) {
            (Some("All"), _) => return Some(Threshold::All),
            (Some("Any"), _) => Number::Constant(1.0),
            (_, Some(count)) => self.number_for(self.kind.field(name)?, count, entry)?,
            _ => return self.wrong(entry, "`All`, `Any` or `Count(n)`"),
        };
        let children = self.node.children.iter().filter(|child| !child.is_disabled()).count();
        match count {
            Number::Constant(count) if count < 1.0 || count > children as f64 => {
                let message =
                    format!("`{name}` needs {count} of {children} children, which cannot be");
                let fix = Some(format!(
                    "use a count from 1 to {}; disabled children do not count",
                    children.max(1)
                ));
                self.error("impossible-threshold", entry.span, message, fix)
            }
            count => Some(Threshold::Count(count)),
        }
    }

    /// Reads a field that names a key.
    pub fn key_name(&mut self, entry: &Entry) -> Option<KeyRef> {
        self.named_key(entry, entry).map(|(key, _)| key)
    }

    /// `item` is `field` itself, or one of its items.
    pub fn named_key(&mut self, field: &Entry, item: &Entry) -> Option<(KeyRef, Arc<Key>)> {
        match item.value.as_text().or(item.value.as_key()) {
            Some(name) => {
                let is_written = field.name() == "into" || self.kind.name == "Set";
                let how = if is_written { KeyUse::Written } else { KeyUse::Read };
                how.note(name, &mut self.lowering.key_uses);
                self.key(name, item.span)
            }
            None => self.wrong(field, "a key's name in quotes"),
        }
    }

    pub fn key_names(&mut self, entry: &Entry) -> Option<Vec<KeyRef>> {
        let Literal::List(names) = &entry.value else {
            return self.wrong(entry, "a list, like `[\"alarm\"]`");
        };
        let keys: Vec<_> =
            names.items.iter().map(|item| Some(self.named_key(entry, item)?.0)).collect();
        keys.into_iter().collect()
    }

    pub fn key(&mut self, name: &str, span: Span) -> Option<(KeyRef, Arc<Key>)> {
        self.lowering.find_key(name).or_else(|| {
            let hint = self.key_hint(name);
            self.error("unknown-key", span, format!("the key `{name}` is not declared"), hint)
        })
    }

    pub fn key_hint(&self, name: &str) -> Option<String> {
        let own = self.lowering.unit.keys.iter().map(|key| &*key.name);
        let all = own.chain(self.lowering.context.shared.keys().copied());
        let near =
            self.report().wants_hints().then(|| crate::suggest::nearest(name, all)).flatten();
        Some(match near {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("declare it in the tree's blackboard, as in `{name:?}: Any()`"),
        })
    }

    pub fn key_of_type(&mut self, name: &str, span: Span, wanted: KeyType) -> Option<KeyRef> {
        let (found, key) = self.key(name, span)?;
        KeyUse::Read.note(name, &mut self.lowering.key_uses);
        if key.ty.overlaps(wanted) {
            return Some(found);
        }
        let message = format!(
            "`{name}` is {} key, and {} is needed here",
            key.ty.described(),
            wanted.described()
        );
        self.error("wrong-type", span, message, None)
    }

    /// Reads a plain value or a key, of a type that can be `wanted`.
    pub fn operand(&mut self, entry: &Entry, wanted: KeyType) -> Option<Operand> {
        if let Some(name) = entry.value.as_key() {
            return self.key_of_type(name, entry.span, wanted).map(Operand::Key);
        }
        let Some(value) = entry.value.to_value_of(wanted) else {
            if let Some(mistake) = entry.value.misspelt_vector() {
                return self.error("wrong-type", entry.span, mistake, None);
            }
            return self.wrong(
                entry,
                "a number, true or false, text in quotes, a list, `vec(x, y)`, `Map({…})` or `Key(\"name\")`",
            );
        };
        if let Err(why) = value.weigh() {
            return self.error(
                "limit",
                entry.span,
                format!("this value cannot be kept: {why}"),
                None,
            );
        }
        if !wanted.accepts(&value) {
            let message = format!(
                "`{}` must be {}, but it is {}",
                entry.name(),
                wanted.described(),
                wanted.describe_misfit(&value)
            );
            return self.error("wrong-type", entry.span, message, None);
        }
        Some(Operand::Value(value))
    }

    /// Reads an operand that is to be put in a key, whose choices and size a plain value must then fit.
    pub fn operand_for(&mut self, entry: &Entry, key: &Key) -> Option<Operand> {
        match self.operand(entry, key.ty)? {
            Operand::Value(value) => match key.check(value) {
                Ok(value) => Some(Operand::Value(value)),
                Err(mistake) => self.error("out-of-range", entry.span, mistake, None),
            },
            from_key => Some(from_key),
        }
    }

    /// Warns of a text that is compared with a key which can never hold it.
    pub fn check_compared(&mut self, key: &str, text: &str, span: Span) {
        let Some((_, key)) = self.lowering.find_key(key).filter(|(_, key)| !key.choices.is_empty())
        else {
            return;
        };
        if key.choices.iter().all(|choice| choice != text) {
            let hint = self.report().suggest(text, key.choices.iter().map(String::as_str));
            let message =
                format!("`{}` is compared with {text:?}, which is not among its choices", key.name);
            self.report().warning("unknown-choice", self.place(span), message, hint);
        }
    }
}
