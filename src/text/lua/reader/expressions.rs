//! Works out the types of expressions. Each is told what type is wanted of it, which a function takes its parameters from.

use std::rc::Rc;

use super::Walk;
use crate::text::lua::annotations::Notes;
use crate::text::lua::findings::{Access, Call};
use crate::text::lua::library::GLOBALS;
use crate::text::lua::types::{Member, Origin, Type};
use crate::text::lua::words::Word;
use crate::text::syntax::Token;

/// What assigning to an operand would change.
#[derive(Default)]
pub(super) enum Place<'t> {
    /// A variable, given by its place among the variables.
    Variable(usize),
    NewGlobal(Word<'t>),
    NewField(Type, Word<'t>),
    /// An item of a list of this type.
    Item(Type),
    #[default]
    Other,
}

#[derive(Default)]
pub(super) struct Operand<'t> {
    pub ty: Type,
    pub place: Place<'t>,
    /// What it names, if it is a name.
    member: Option<Rc<Member>>,
    /// If it is a field, its place among the accesses.
    access: Option<usize>,
    /// The type of the first argument, if the operand is a call.
    pub first_argument: Type,
}

impl From<Type> for Operand<'_> {
    fn from(ty: Type) -> Self {
        Self { ty, ..Self::default() }
    }
}

impl<'t> Walk<'_, '_, 't> {
    /// Reads a list of one or more expressions, and gives their types.
    pub(super) fn expressions(&mut self, wanted_first: &Type) -> Vec<Type> {
        let mut all = vec![self.expression(wanted_first)];
        while self.eat(",") {
            all.push(self.expression(&Type::Unknown));
        }
        all
    }

    /// It takes operators from left to right, which is near enough to tell the type.
    pub(super) fn expression(&mut self, wanted: &Type) -> Type {
        let mut left = self.with_prefixes(wanted);
        loop {
            let operator = self.ahead(0);
            let is_comparison = matches!(operator, "==" | "~=" | "<" | "<=" | ">" | ">=");
            let is_arithmetic = matches!(
                operator,
                "+" | "-" | "*" | "/" | "//" | "%" | "^" | "&" | "|" | "~" | "<<" | ">>"
            );
            if !(is_comparison || is_arithmetic || matches!(operator, "and" | "or" | "..")) {
                return left;
            }
            self.next += 1;
            let right = self.with_prefixes(if is_comparison { &left } else { wanted });
            left = match operator {
                "and" => right,
                "or" => left.or(right),
                ".." => Type::named("string"),
                _ if is_comparison => Type::named("boolean"),
                _ if left.is("Vector") || right.is("Vector") => Type::named("Vector"),
                _ => Type::named("number"),
            };
        }
    }

    fn with_prefixes(&mut self, wanted: &Type) -> Type {
        let outermost = self.ahead(0);
        while matches!(self.ahead(0), "not" | "#" | "-" | "~") {
            self.next += 1;
        }
        let operand = self.operand(wanted).ty;
        match outermost {
            "not" => Type::named("boolean"),
            "#" => Type::named("integer"),
            _ => operand,
        }
    }

    pub(super) fn operand(&mut self, wanted: &Type) -> Operand<'t> {
        let Some(word) = self.peek() else { return Operand::default() };
        self.nested(|walk| match (word.token, word.text) {
            (Token::Name, _) | (_, "(") => walk.chain(wanted),
            (_, "{") => walk.table(wanted).into(),
            _ => walk.literal(word, wanted).into(),
        })
    }

    fn literal(&mut self, word: Word<'t>, wanted: &Type) -> Type {
        self.next += 1;
        match (word.token, word.text) {
            (Token::Text, _) => {
                self.found.texts.push((word.span(), wanted.clone()));
                Type::Text(word.unquoted().into())
            }
            (Token::Number, digits) => {
                Type::named(if digits.contains('.') { "number" } else { "integer" })
            }
            (_, "true" | "false") => Type::named("boolean"),
            (_, "function") => self.function(&Notes::read(word.comment), wanted, None),
            (_, "nil" | "...") => Type::Unknown,
            _ => {
                self.next -= 1;
                Type::Unknown
            }
        }
    }

    /// Reads a name or a bracket, with every field, index and call after it.
    fn chain(&mut self, wanted: &Type) -> Operand<'t> {
        let mut operand = if self.eat("(") {
            let inner = self.expression(wanted);
            self.eat(")");
            inner.into()
        } else {
            self.variable()
        };
        while let Some(word) = self.peek() {
            operand = match (word.token, word.text) {
                (Token::Text, _) | (_, "(" | "{") => self.call(&operand),
                (_, "." | ":" | "[") => {
                    self.note_if_method(&operand);
                    if word.text == "[" { self.index(operand.ty) } else { self.field(&operand) }
                }
                _ => break,
            };
        }
        operand
    }

    pub(super) fn variable(&mut self) -> Operand<'t> {
        let Some(name) = self.eat_name() else { return Operand::default() };
        let own = self.in_reach.get(name.text).and_then(|all| all.last().copied());
        let (member, place) = match own {
            Some(own) => (Some(self.found.variables[own].1.clone()), Place::Variable(own)),
            None => {
                (self.library().member(&Type::named(GLOBALS), name.text), Place::NewGlobal(name))
            }
        };
        Operand { place, ..self.mention(name, member) }
    }

    fn mention(&mut self, name: Word<'t>, member: Option<Rc<Member>>) -> Operand<'t> {
        self.found.mentions.extend(member.clone().map(|member| (name.span(), member)));
        let ty = member.as_ref().map(|member| member.ty.clone()).unwrap_or_default();
        Operand { ty, member, ..Operand::default() }
    }

    /// Reads a dot or a colon, and the name after it.
    pub(super) fn field(&mut self, owner: &Operand<'t>) -> Operand<'t> {
        let mark = self.offset();
        let has_colon = self.ahead(0) == ":";
        self.next += 1;
        let name = self.eat_name();
        let span = name.map_or(mark + 1..mark + 1, |name| name.span());
        let access = Some(self.found.accesses.len());
        self.found.accesses.push(Access {
            owner: owner.ty.clone(),
            mark,
            has_colon,
            name: span,
            lacks_colon: false,
        });
        let Some(name) = name else { return Operand::default() };
        match self.library().member(&owner.ty, name.text) {
            Some(member) => Operand { access, ..self.mention(name, Some(member)) },
            None => Operand {
                place: Place::NewField(owner.ty.clone(), name),
                ..self.library().item(&owner.ty).into()
            },
        }
    }

    fn index(&mut self, list: Type) -> Operand<'t> {
        self.eat("[");
        self.expression(&Type::Unknown);
        self.eat("]");
        let item = self.library().item(&list);
        Operand { place: Place::Item(list), ..item.into() }
    }

    /// Is called for an operand that is being used as no method can be after a dot.
    fn note_if_method(&mut self, operand: &Operand<'t>) {
        if let (Type::Function(signature), Some(access)) = (&operand.ty, operand.access) {
            let access = &mut self.found.accesses[access];
            access.lacks_colon = signature.is_method && !access.has_colon;
        }
    }

    fn call(&mut self, callee: &Operand<'t>) -> Operand<'t> {
        let signature = self.library().signature(&callee.ty).unwrap_or_default();
        let has_colon = callee.access.is_some_and(|access| self.found.accesses[access].has_colon);
        let first = usize::from(has_colon && !signature.is_method);
        let standard = callee
            .member
            .as_ref()
            .filter(|member| !member.origin.is_in_project())
            .map_or("", |member| &member.name);
        let has_brackets = self.eat("(");
        let start = self.end_of_last();
        let first_word = self.peek();
        let mut arguments = Vec::new();
        let mut commas = Vec::new();
        let mut blocks = Vec::new();
        loop {
            let wanted = signature
                .params
                .get(first + arguments.len())
                .map(|param| param.ty.clone())
                .unwrap_or_default();
            let block = matches!(self.ahead(0), "{" | "function").then(|| self.offset());
            arguments.push(if has_brackets {
                self.expression(&wanted)
            } else {
                self.operand(&wanted).ty
            });
            blocks.extend(block.map(|start| start..self.end_of_last()));
            if !has_brackets || !self.eat(",") {
                break;
            }
            commas.push(self.end_of_last());
        }
        if let Some(member) =
            callee.member.clone().filter(|_| has_brackets && !signature.params.is_empty())
        {
            let inside = start..self.offset();
            self.found.calls.push(Call {
                callee: member,
                signature: signature.clone(),
                first,
                inside,
                commas,
                blocks,
            });
        }
        let may_be_given_self = first_word.is_some_and(|word| word.is_name());
        if !may_be_given_self {
            self.note_if_method(callee);
        }
        if has_brackets {
            self.eat(")");
        }
        let result =
            first_word.and_then(|word| self.result_of_standard(standard, word, &arguments));
        Operand {
            first_argument: arguments.swap_remove(0),
            ..result.unwrap_or(signature.returns.clone()).into()
        }
    }

    /// Some of Lua's own functions give what depends on their arguments.
    fn result_of_standard(
        &mut self,
        function: &str,
        first_word: Word<'t>,
        arguments: &[Type],
    ) -> Option<Type> {
        match (function, arguments) {
            ("assert" | "setmetatable", [first, ..]) => Some(first.clone()),
            ("remove", [list, ..]) => Some(self.library().item(list)),
            ("insert", [list, .., item]) => {
                self.assign(Place::Item(list.clone()), item.clone(), &Notes::default());
                None
            }
            ("require", [Type::Text(name)]) => {
                let (path, export) = self.reader.require(name, &self.file)?;
                let origin = Origin { file: path.into(), offset: 0 };
                let module = Member {
                    name: name.to_string(),
                    ty: export.clone(),
                    doc: path.to_owned(),
                    origin,
                };
                self.found.mentions.push((first_word.span(), module.into()));
                Some(export)
            }
            _ => None,
        }
    }
}
