//! Blocks, statements and the variables that they declare.

use std::rc::Rc;

use super::Walk;
use super::expressions::{Operand, Place};
use crate::text::lua::annotations::Notes;
use crate::text::lua::types::{Member, Signature, Type};
use crate::text::lua::words::Word;

impl<'t> Walk<'_, '_, 't> {
    pub(super) fn chunk(&mut self) {
        while self.peek().is_some() {
            self.statements();
            // This is an `end` that ends nothing.
            self.next = self.words.len().min(self.next + 1);
        }
    }

    fn statements(&mut self) {
        self.nested(|walk| {
            while !matches!(walk.ahead(0), "" | "end" | "else" | "elseif" | "until") {
                let before = walk.next;
                walk.statement();
                walk.next = walk.next.max(before + 1);
            }
        });
    }

    /// The locals that `read` declares go out of reach after it.
    fn scope(&mut self, read: impl FnOnce(&mut Self)) {
        let outer = self.open_locals.len();
        read(self);
        let end = self.offset();
        for name in self.open_locals.split_off(outer) {
            if let Some(place) = self.in_reach.get_mut(name).and_then(Vec::pop) {
                self.found.variables[place].0.end = end;
            }
        }
    }

    fn statement(&mut self) {
        let Some(first) = self.peek() else { return };
        let notes = Notes::read(first.comment);
        if self.eat("local") {
            self.local(&notes);
        } else if self.eat("function") {
            self.named_function(&notes);
        } else if self.eat("if") {
            self.branches();
        } else if self.eat("for") {
            self.scope(Self::for_loop);
            self.eat("end");
        } else if self.eat("while") {
            self.expression(&Type::Unknown);
        } else if self.eat("do") {
            self.scope(Self::statements);
            self.eat("end");
        } else if self.eat("repeat") {
            self.scope(|walk| {
                walk.statements();
                walk.eat("until");
                walk.expression(&Type::Unknown);
            });
        } else if self.eat("return") {
            let result = self.expressions(&self.wanted_result.clone()).swap_remove(0);
            self.returned = std::mem::take(&mut self.returned).or(result);
        } else {
            self.assignment_or_call(&notes);
        }
    }

    fn branches(&mut self) {
        loop {
            self.expression(&Type::Unknown);
            self.eat("then");
            self.scope(Self::statements);
            if !self.eat("elseif") {
                break;
            }
        }
        if self.eat("else") {
            self.scope(Self::statements);
        }
        self.eat("end");
    }

    fn names(&mut self) -> Vec<Word<'t>> {
        let mut names = Vec::new();
        while let Some(name) = self.eat_name() {
            names.push(name);
            // This skips an attribute, such as `<const>`.
            if self.eat("<") {
                self.eat_name();
                self.eat(">");
            }
            if !self.eat(",") {
                break;
            }
        }
        names
    }

    fn for_loop(&mut self) {
        let names = self.names();
        let is_counting = self.eat("=");
        self.eat("in");
        let types = match (self.ahead(0), self.ahead(1)) {
            (walker @ ("ipairs" | "pairs"), "(") => {
                let list = self.operand(&Type::Unknown).first_argument;
                let key = if walker == "ipairs" { Type::named("integer") } else { Type::Unknown };
                [key, self.library().item(&list)]
            }
            _ => {
                self.expressions(&Type::Unknown);
                [if is_counting { Type::named("number") } else { Type::Unknown }, Type::Unknown]
            }
        };
        self.eat("do");
        for (place, name) in names.into_iter().enumerate() {
            let guess = self.library().guess(name.text);
            self.declare_local(name, types.get(place).cloned().unwrap_or_default().or(guess), "");
        }
        self.statements();
    }

    fn local(&mut self, notes: &Notes) {
        if self.eat("function") {
            let Some(name) = self.eat_name() else { return };
            let variable = self.declare_local(name, Type::Unknown, &notes.prose);
            let function = self.function(notes, &Type::Unknown, None);
            return self.assign(Place::Variable(variable), function, notes);
        }
        let names = self.names();
        let mut values =
            if self.eat("=") { self.values(notes) } else { vec![notes.ty.clone()] }.into_iter();
        for name in names {
            self.declare_local(name, values.next().unwrap_or_default(), &notes.prose);
        }
    }

    /// Reads what follows the `=` of a statement that has these notes.
    fn values(&mut self, notes: &Notes) -> Vec<Type> {
        if self.eat("function") {
            return vec![self.function(notes, &notes.ty, None)];
        }
        let mut values = self.expressions(&notes.ty);
        values[0] = notes.ty.clone().or(values[0].clone());
        values
    }

    fn named_function(&mut self, notes: &Notes) {
        let mut target = self.variable();
        let mut receiver = None;
        while let mark @ ("." | ":") = self.ahead(0) {
            receiver = (mark == ":").then(|| target.ty.clone());
            target = self.field(&target);
        }
        let function = self.function(notes, &Type::Unknown, receiver);
        self.assign(target.place, function, notes);
    }

    fn assignment_or_call(&mut self, notes: &Notes) {
        let mut targets = vec![self.operand(&Type::Unknown)];
        while self.eat(",") {
            targets.push(self.operand(&Type::Unknown));
        }
        if self.eat("=") {
            for (Operand { place, .. }, value) in targets.into_iter().zip(self.values(notes)) {
                self.assign(place, value, notes);
            }
        }
    }

    /// The first thing of any interest that a variable or a field is given decides its type.
    pub(super) fn assign(&mut self, place: Place<'t>, value: Type, notes: &Notes) {
        let file = self.file.clone();
        match place {
            Place::Variable(place) => {
                let variable = &mut self.found.variables[place].1;
                if variable.ty.is_vague() {
                    Rc::make_mut(variable).ty = widened(value);
                    let declared =
                        variable.origin.offset..variable.origin.offset + variable.name.len();
                    self.found.mentions.push((declared, variable.clone()));
                }
            }
            Place::NewGlobal(name) => {
                self.in_reach.entry(name.text).or_default().insert(0, self.found.variables.len());
                self.add_variable(name, widened(value), &notes.prose, 0);
            }
            Place::NewField(owner, name) => {
                let field = Rc::new(self.member(name, widened(value), &notes.prose));
                if let Some(class) = self.library().own_class(&owner, &file) {
                    class.members.insert(field.name.clone(), field.clone());
                    self.found.mentions.push((name.span(), field));
                }
            }
            Place::Item(list) => {
                if let Some(class) = self.library().own_class(&list, &file) {
                    class.items = std::mem::take(&mut class.items).or(widened(value));
                }
            }
            Place::Other => {}
        }
    }

    /// Gives its place among the variables.
    fn declare_local(&mut self, name: Word<'t>, ty: Type, doc: &str) -> usize {
        let place = self.found.variables.len();
        self.in_reach.entry(name.text).or_default().push(place);
        self.open_locals.push(name.text);
        self.add_variable(name, widened(ty), doc, self.end_of_last());
        place
    }

    fn add_variable(&mut self, name: Word<'t>, ty: Type, doc: &str, reach_from: usize) {
        let variable = Rc::new(self.member(name, ty, doc));
        self.found.mentions.push((name.span(), variable.clone()));
        self.found.variables.push((reach_from..self.length, variable));
    }

    /// Reads a function from its parameters to its `end`. A method has a `receiver`.
    pub(super) fn function(
        &mut self,
        notes: &Notes,
        wanted: &Type,
        receiver: Option<Type>,
    ) -> Type {
        let wanted = self.library().signature(wanted).unwrap_or_default();
        let outer_returned = std::mem::take(&mut self.returned);
        let outer_wanted = std::mem::replace(
            &mut self.wanted_result,
            notes.returns.clone().or(wanted.returns.clone()),
        );
        let mut signature = Signature { is_method: receiver.is_some(), ..Signature::default() };
        self.scope(|walk| {
            if let Some((receiver, bracket)) = receiver.zip(walk.peek()) {
                walk.declare_local(Word { text: "self", ..bracket }, receiver, "");
                walk.found.mentions.pop();
            }
            walk.eat("(");
            for (place, name) in walk.names().into_iter().enumerate() {
                let param = walk.parameter(name, notes, wanted.params.get(place));
                walk.declare_local(name, param.ty.clone(), &param.doc);
                signature.params.push(param);
            }
            if walk.eat("...") {
                signature.params.push(Member { name: "...".to_owned(), ..Member::default() });
            }
            walk.eat(")");
            walk.statements();
        });
        self.eat("end");
        self.wanted_result = outer_wanted;
        let returned = std::mem::replace(&mut self.returned, outer_returned);
        signature.returns = notes.returns.clone().or(widened(returned));
        Type::Function(signature.into())
    }

    fn parameter(&mut self, name: Word<'t>, notes: &Notes, wanted: Option<&Member>) -> Member {
        let noted = notes.params.iter().find(|param| param.name == name.text);
        let [noted_type, wanted_type] =
            [noted, wanted].map(|known| known.map(|known| known.ty.clone()).unwrap_or_default());
        let ty = match noted_type.or(wanted_type) {
            ty if ty.is("Args") => self.args.clone().unwrap_or(ty),
            ty => ty.or(self.library().guess(name.text)),
        };
        self.member(name, ty, noted.map_or("", |noted| &noted.doc))
    }
}

/// A variable that is given one text may be given another.
fn widened(ty: Type) -> Type {
    if let Type::Text(_) = ty { Type::named("string") } else { ty }
}
