//! Reads BehaviorTree.CPP's script language.

const DEEPEST: usize = 40;
/// A chain such as `a + b + c` nests once for each operator, so one statement's are limited too.
const MOST_OPERATORS: usize = 200;
/// Those that begin with another come before it.
const SYMBOLS: [&str; 29] = [
    ":=", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "&&", "||", "..", "=", "<", ">", "+",
    "-", "*", "/", "&", "|", "^", "~", "!", "?", ":", ";", "(", ")",
];
const COMPARISONS: &[&str] = &["==", "!=", "<", ">", "<=", ">="];
/// The operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 7] =
    [&["||"], &["&&"], COMPARISONS, &["|", "^"], &["&"], &["+", "-", ".."], &["*", "/"]];

/// The error says why, in words that follow "as".
type Parsed<T> = Result<T, String>;

pub enum Expression<'a> {
    /// `is_integer` says that it is written with no point or exponent.
    Number {
        value: f64,
        is_integer: bool,
    },
    Bool(bool),
    Text(&'a str),
    Key(&'a str),
    Unary(&'static str, Box<Self>),
    Binary(Box<Self>, &'static str, Box<Self>),
    /// `a < b < c` means `a < b` and `b < c`.
    Comparison(Box<Self>, Vec<(&'static str, Self)>),
    Choice {
        test: Box<Self>,
        then: Box<Self>,
        otherwise: Box<Self>,
    },
}

pub struct Statement<'a> {
    /// The key that is assigned, if any.
    pub target: Option<&'a str>,
    /// For `a += b`, this is `a + b`.
    pub value: Expression<'a>,
    /// Whether it has the form `a += b`, which needs `a` to hold something already.
    pub is_update: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token<'a> {
    Number { value: f64, is_integer: bool },
    Text(&'a str),
    Name(&'a str),
    Symbol(&'static str),
}

pub fn parse(script: &str) -> Parsed<Vec<Statement<'_>>> {
    let mut parser = Parser { tokens: tokens(script)?, depth: 0, operators: 0 };
    let mut statements = Vec::new();
    loop {
        while parser.eat(&[";"]).is_some() {}
        if parser.tokens.is_empty() {
            return Ok(statements);
        }
        statements.push(parser.statement()?);
    }
}

struct Parser<'a> {
    /// The next one is last.
    tokens: Vec<Token<'a>>,
    depth: usize,
    operators: usize,
}

impl<'a> Parser<'a> {
    fn statement(&mut self) -> Parsed<Statement<'a>> {
        self.operators = 0;
        let [
            ..,
            Token::Symbol(symbol @ (":=" | "=" | "+=" | "-=" | "*=" | "/=")),
            Token::Name(key),
        ] = self.tokens[..]
        else {
            return Ok(Statement { target: None, value: self.expression()?, is_update: false });
        };
        self.tokens.truncate(self.tokens.len() - 2);
        let mut value = self.expression()?;
        let is_update = !matches!(symbol, ":=" | "=");
        if is_update {
            value = Expression::Binary(Expression::Key(key).into(), &symbol[..1], value.into());
        }
        Ok(Statement { target: Some(key), value, is_update })
    }

    /// Takes the next token if it is one of these symbols.
    fn eat(&mut self, symbols: &[&str]) -> Option<&'static str> {
        let &Token::Symbol(symbol) = self.tokens.last()? else { return None };
        if !symbols.contains(&symbol) {
            return None;
        }
        self.tokens.pop();
        Some(symbol)
    }

    fn nested(
        &mut self,
        read: fn(&mut Self) -> Parsed<Expression<'a>>,
    ) -> Parsed<Box<Expression<'a>>> {
        if self.depth == DEEPEST {
            return Err(format!("it nests deeper than {DEEPEST} levels"));
        }
        self.depth += 1;
        let inner = read(self)?;
        self.depth -= 1;
        Ok(inner.into())
    }

    fn expression(&mut self) -> Parsed<Expression<'a>> {
        let test = self.level(0)?;
        if self.eat(&["?"]).is_none() {
            return Ok(test);
        }
        let then = self.nested(Self::expression)?;
        self.eat(&[":"]).ok_or("a `?` has no `:`")?;
        Ok(Expression::Choice {
            test: test.into(),
            then,
            otherwise: self.nested(Self::expression)?,
        })
    }

    fn level(&mut self, level: usize) -> Parsed<Expression<'a>> {
        let Some(&symbols) = LEVELS.get(level) else { return self.operand() };
        let first = self.level(level + 1)?;
        let mut rest = Vec::new();
        while let Some(symbol) = self.eat(symbols) {
            self.operators += 1;
            if self.operators > MOST_OPERATORS {
                return Err(format!("a statement has more than {MOST_OPERATORS} operators"));
            }
            rest.push((symbol, self.level(level + 1)?));
        }
        if symbols == COMPARISONS && !rest.is_empty() {
            return Ok(Expression::Comparison(first.into(), rest));
        }
        Ok(rest.into_iter().fold(first, |left, (symbol, right)| {
            Expression::Binary(left.into(), symbol, right.into())
        }))
    }

    fn operand(&mut self) -> Parsed<Expression<'a>> {
        Ok(match self.tokens.pop().ok_or("it ends too soon")? {
            Token::Number { value, is_integer } => Expression::Number { value, is_integer },
            Token::Text(text) => Expression::Text(text),
            Token::Name("true") => Expression::Bool(true),
            Token::Name("false") => Expression::Bool(false),
            Token::Name(name) => Expression::Key(name),
            Token::Symbol(sign @ ("!" | "-" | "~")) => {
                Expression::Unary(sign, self.nested(Self::operand)?)
            }
            Token::Symbol("(") => {
                let inner = self.nested(Self::expression)?;
                self.eat(&[")"]).ok_or("a `(` has no `)`, or holds an assignment")?;
                *inner
            }
            Token::Symbol(symbol) => return Err(format!("`{symbol}` is out of place")),
        })
    }
}

/// Gives the tokens of a script, the last one first.
fn tokens(script: &str) -> Parsed<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = script.trim();
    while let Some(first) = rest.chars().next() {
        let (token, length) = if first == '\'' || first == '"' {
            let end = rest[1..].find(first).ok_or("a quote is never closed")?;
            (Token::Text(&rest[1..=end]), end + 2)
        } else if first.is_ascii_digit() {
            let length = number_length(rest);
            (number(&rest[..length])?, length)
        } else if first.is_alphabetic() || first == '_' || first == '@' {
            let ends_name = |&(at, c): &(usize, char)| at > 0 && !c.is_alphanumeric() && c != '_';
            let length = rest.char_indices().find(ends_name).map_or(rest.len(), |(at, _)| at);
            (Token::Name(&rest[..length]), length)
        } else {
            let symbol = SYMBOLS
                .into_iter()
                .find(|symbol| rest.starts_with(symbol))
                .ok_or(format!("`{first}` is no part of the language"))?;
            (Token::Symbol(symbol), symbol.len())
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    tokens.reverse();
    Ok(tokens)
}

fn number(written: &str) -> Parsed<Token<'_>> {
    let hexadecimal = written.strip_prefix("0x").or(written.strip_prefix("0X"));
    let value = match hexadecimal {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|whole| whole as f64),
        None => written.parse().ok().filter(|number: &f64| number.is_finite()),
    };
    let value = value.ok_or(format!("`{written}` is not a number"))?;
    let is_integer = hexadecimal.is_some() || !written.contains(['.', 'e', 'E']);
    Ok(Token::Number { value, is_integer })
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let belongs = |at: &usize| match bytes[*at] {
        b'.' => bytes.get(at + 1) != Some(&b'.'),
        b'+' | b'-' => !is_hexadecimal && matches!(bytes[at - 1], b'e' | b'E'),
        other => other.is_ascii_alphanumeric(),
    };
    (0..bytes.len()).take_while(belongs).count()
}

/// Gives the names in a script, or none if it cannot be read.
pub fn names_in(script: &str) -> impl Iterator<Item = &str> {
    let tokens = tokens(script).unwrap_or_default().into_iter();
    tokens.filter_map(|token| if let Token::Name(name) = token { Some(name) } else { None })
}
