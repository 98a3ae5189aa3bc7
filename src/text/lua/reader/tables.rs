//! Tables that are written in place. Each is a class of its own.

use std::rc::Rc;

use super::Walk;
use super::expressions::Place;
use crate::text::lua::annotations::Notes;
use crate::text::lua::library::Class;
use crate::text::lua::types::{Member, Type};

impl Walk<'_, '_, '_> {
    pub(super) fn table(&mut self, wanted: &Type) -> Type {
        let class = self.new_class();
        let outer_args = self.args.clone();
        self.eat("{");
        loop {
            self.entry(&class, wanted);
            if !(self.eat(",") || self.eat(";")) {
                break;
            }
        }
        self.eat("}");
        self.args = outer_args;
        Type::Named(class)
    }

    fn entry(&mut self, class: &Rc<str>, wanted: &Type) {
        let Some(first) = self.peek() else { return };
        if first.is_name() {
            self.found.entries.push((first.span(), wanted.clone()));
        }
        let wanted_item = self.library().item(wanted);
        if !(first.is_name() && self.ahead(1) == "=") {
            if self.eat("[") {
                self.expression(&Type::Unknown);
                self.eat("]");
                self.eat("=");
            }
            let item = self.expression(&wanted_item);
            return self.assign(Place::Item(Type::Named(class.clone())), item, &Notes::default());
        }
        self.next += 2;
        let notes = Notes::read(first.comment);
        let declared = self.library().member(wanted, first.text);
        let wanted_value = declared.as_ref().map_or(wanted_item, |field| field.ty.clone());
        let value = if self.eat("function") {
            self.function(&notes, &wanted_value, None)
        } else {
            self.expression(&wanted_value)
        };
        if first.text == "params" && declared.is_some() {
            self.args = Some(self.args_from(&value, class));
        }
        let field = self.member(first, notes.ty.clone().or(value), &notes.prose);
        self.found.mentions.push((first.span(), declared.unwrap_or_else(|| field.clone().into())));
        self.library().add(class, field);
    }

    /// Gives the type of the `args` that a leaf with these `params` is given.
    fn args_from(&mut self, params: &Type, declaration: &str) -> Type {
        let library = &self.reader.library;
        let argument = |param: &Member| {
            let said = |field| match &library.member(&param.ty, field)?.ty {
                Type::Text(text) => Some(text.clone()),
                _ => None,
            };
            let ty = match said("type").as_deref() {
                Some("vector") => Type::named("Vector"),
                Some("text") => Type::named("string"),
                other => other.map_or(Type::Unknown, Type::named),
            };
            let doc = said("doc").unwrap_or_default().to_string();
            (param.name.clone(), Rc::new(Member { ty, doc, ..param.clone() }))
        };
        let members = library.members(params).into_iter().map(argument).collect();
        let name: Rc<str> = format!("{declaration} args").into();
        self.reader
            .library
            .classes
            .insert(name.clone(), Class { members, ..Class::closed(&self.file) });
        Type::Named(name)
    }
}
