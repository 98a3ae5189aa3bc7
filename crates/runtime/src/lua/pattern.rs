//! Counts the steps that a Lua pattern search will take, before Lua is allowed to run it.
//!
//! Lua matches by backtracking in C, where the instruction hook never fires, and a short pattern
//! can take years. This walks the same search with a bound on its steps. It produces no results:
//! those, and the errors for malformed patterns, stay Lua's own.

/// Which of Lua's functions makes a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Search {
    /// `find` with no pattern characters.
    Plain,
    /// The search ends at the first match, as in `find` and `match`.
    First,
    /// `gsub`, which stops after so many matches.
    Every { most: usize },
    /// One step of `gmatch`, for which `^` is an ordinary character. It passes over an empty match where the last ended.
    Next { last_end: Option<usize> },
}

/// What a search comes to.
#[derive(Default)]
pub(super) struct Cost {
    /// The steps that it takes, or some number above those allowed.
    pub steps: usize,
    pub matches: usize,
    /// Where the last match ends.
    pub end: Option<usize>,
}

/// Lua gives up on a pattern that nests deeper than this.
const MAX_DEPTH: usize = 200;

/// Whether `find` would take a pattern for plain text.
pub(super) fn is_plain(pattern: &[u8]) -> bool {
    !pattern.iter().any(|byte| b"^$*+?.([%-".contains(byte))
}

pub(super) fn cost(
    subject: &[u8],
    pattern: &[u8],
    start: usize,
    search: Search,
    allowed: usize,
) -> Cost {
    let mut walker = Walker { subject, pattern, captures: Vec::new(), steps: 0, allowed };
    let mut cost = Cost::default();
    // Giving up leaves the steps so far, which are what is wanted.
    _ = walker.search(start, search, &mut |_, end| {
        cost.matches += 1;
        cost.end = Some(end);
    });
    Cost { steps: walker.steps, ..cost }
}

/// The steps have run out, or Lua would raise an error here.
struct GiveUp;

struct Walker<'a> {
    subject: &'a [u8],
    pattern: &'a [u8],
    /// The start of each capture, and its end once it is closed.
    captures: Vec<(usize, Option<usize>)>,
    steps: usize,
    allowed: usize,
}

impl Walker<'_> {
    fn spend(&mut self, steps: usize) -> Result<(), GiveUp> {
        self.steps += steps;
        if self.steps > self.allowed { Err(GiveUp) } else { Ok(()) }
    }

    fn search(
        &mut self,
        mut at: usize,
        search: Search,
        found: &mut dyn FnMut(usize, usize),
    ) -> Result<(), GiveUp> {
        if search == Search::Plain {
            let rest = self.subject.get(at..).unwrap_or_default();
            let Some(first) = self.pattern.first() else { return Ok(()) };
            let mut tries = rest
                .windows(self.pattern.len())
                .enumerate()
                .filter(|(_, window)| window[0] == *first);
            let end = tries.find(|(_, window)| {
                self.spend(1 + window.len() / 64).is_err() || *window == self.pattern
            });
            return self.spend(end.map_or(rest.len(), |(offset, _)| offset) / 64);
        }
        let starts_with_anchor = self.pattern.first() == Some(&b'^');
        let (anchored, mut wanted, mut last_end) = match search {
            Search::Every { most } => (starts_with_anchor, most, None),
            Search::Next { last_end } => (false, 1, last_end),
            Search::First | Search::Plain => (starts_with_anchor, 1, None),
        };
        while at <= self.subject.len() && wanted > 0 {
            self.captures.clear();
            match self.rest(at, usize::from(anchored), 0)? {
                Some(end) if Some(end) != last_end => {
                    found(at, end);
                    wanted -= 1;
                    at = end;
                    last_end = Some(end);
                }
                _ => at += 1,
            }
            if anchored {
                break;
            }
        }
        Ok(())
    }

    /// Finds where a match of the pattern from `part` on, starting at `at`, ends.
    fn rest(
        &mut self,
        mut at: usize,
        mut part: usize,
        depth: usize,
    ) -> Result<Option<usize>, GiveUp> {
        if depth > MAX_DEPTH {
            return Err(GiveUp);
        }
        loop {
            self.spend(1)?;
            let advanced = match self.pattern[part..] {
                [] => return Ok(Some(at)),
                [b'(', ..] | [b')', ..] => return self.capture(at, part, depth),
                [b'$'] => return Ok((at == self.subject.len()).then_some(at)),
                [b'%', b'b', open, close, ..] => {
                    self.balanced(at, open, close)?.map(|end| (end, part + 4))
                }
                [b'%', b'f', b'[', ..] => {
                    let end = self.class_end(part + 2)?;
                    let byte_at = |at: Option<usize>| {
                        at.and_then(|at| self.subject.get(at)).copied().unwrap_or(0)
                    };
                    let set = &self.pattern[part + 2..end];
                    (!in_class(set, byte_at(at.checked_sub(1))) && in_class(set, byte_at(Some(at))))
                        .then_some((at, end))
                }
                [b'%', b'b' | b'f', ..] => return Err(GiveUp),
                [b'%', digit @ b'0'..=b'9', ..] => {
                    self.repeated(at, digit)?.map(|end| (end, part + 2))
                }
                _ => {
                    let end = self.class_end(part)?;
                    let fits = self.fits(at, part, end)?;
                    match (self.pattern.get(end), fits) {
                        (Some(b'*' | b'?' | b'-'), false) => Some((at, end + 1)),
                        (_, false) => None,
                        (Some(b'?'), true) => match self.rest(at + 1, end + 1, depth + 1)? {
                            None => Some((at, end + 1)),
                            matched => return Ok(matched),
                        },
                        (Some(b'+'), true) => return self.longest(at + 1, part, end, depth),
                        (Some(b'*'), true) => return self.longest(at, part, end, depth),
                        (Some(b'-'), true) => return self.shortest(at, part, end, depth),
                        (_, true) => Some((at + 1, end)),
                    }
                }
            };
            let Some(next) = advanced else { return Ok(None) };
            (at, part) = next;
        }
    }

    fn longest(
        &mut self,
        from: usize,
        part: usize,
        end: usize,
        depth: usize,
    ) -> Result<Option<usize>, GiveUp> {
        let mut furthest = from;
        while self.fits(furthest, part, end)? {
            furthest += 1;
        }
        (from..=furthest)
            .rev()
            .find_map(|at| self.rest(at, end + 1, depth + 1).transpose())
            .transpose()
    }

    fn shortest(
        &mut self,
        mut at: usize,
        part: usize,
        end: usize,
        depth: usize,
    ) -> Result<Option<usize>, GiveUp> {
        loop {
            let matched = self.rest(at, end + 1, depth + 1)?;
            if matched.is_some() || !self.fits(at, part, end)? {
                return Ok(matched);
            }
            at += 1;
        }
    }

    fn capture(&mut self, at: usize, part: usize, depth: usize) -> Result<Option<usize>, GiveUp> {
        if self.pattern[part] == b')' {
            let open = self.captures.iter().rposition(|(_, end)| end.is_none()).ok_or(GiveUp)?;
            self.captures[open].1 = Some(at);
            let matched = self.rest(at, part + 1, depth + 1)?;
            self.captures[open].1 = matched.and(Some(at));
            return Ok(matched);
        }
        // `()` captures a position, which no text can repeat: give it an end that no slice has.
        let is_position = self.pattern.get(part + 1) == Some(&b')');
        self.captures.push((at, is_position.then_some(usize::MAX)));
        let matched = self.rest(at, part + 1 + usize::from(is_position), depth + 1)?;
        if matched.is_none() {
            self.captures.pop();
        }
        Ok(matched)
    }

    /// Matches a reference to an earlier capture, from `%1` to `%9`.
    fn repeated(&mut self, at: usize, digit: u8) -> Result<Option<usize>, GiveUp> {
        let Some(&(start, Some(end))) = self.captures.get(usize::from(digit.wrapping_sub(b'1')))
        else {
            return Err(GiveUp);
        };
        let Some(captured) = self.subject.get(start..end) else { return Ok(None) };
        self.spend(captured.len() / 64)?;
        Ok(self.subject[at..].starts_with(captured).then_some(at + captured.len()))
    }

    /// Matches `%bxy`, a text between balanced delimiters.
    fn balanced(&mut self, at: usize, open: u8, close: u8) -> Result<Option<usize>, GiveUp> {
        if self.subject.get(at) != Some(&open) {
            return Ok(None);
        }
        let mut unclosed = 1;
        let length = self.subject[at + 1..].iter().position(|&byte| {
            unclosed += if byte == close { -1 } else { i64::from(byte == open) };
            unclosed == 0
        });
        self.spend(length.unwrap_or(self.subject.len() - at) / 4)?;
        Ok(length.map(|length| at + length + 2))
    }

    /// Finds where the single-character class that starts at `part` ends.
    fn class_end(&mut self, part: usize) -> Result<usize, GiveUp> {
        let mut end = match self.pattern[part..] {
            [b'%'] => return Err(GiveUp),
            [b'%', ..] => return Ok(part + 2),
            [b'[', b'^', ..] => part + 2,
            [b'[', ..] => part + 1,
            _ => return Ok(part + 1),
        };
        // The first member of a set is never its closing bracket.
        loop {
            end += if *self.pattern.get(end).ok_or(GiveUp)? == b'%' { 2 } else { 1 };
            if self.pattern.get(end) == Some(&b']') {
                self.spend((end - part) / 4)?;
                return Ok(end + 1);
            }
        }
    }

    fn fits(&mut self, at: usize, part: usize, end: usize) -> Result<bool, GiveUp> {
        self.spend(1 + (end - part) / 4)?;
        Ok(self.subject.get(at).is_some_and(|&byte| in_class(&self.pattern[part..end], byte)))
    }
}

fn in_class(class: &[u8], byte: u8) -> bool {
    match *class {
        [b'.'] => true,
        [b'%', letter] => in_named_class(letter, byte),
        [b'[', b'^', ref members @ .., b']'] => !in_set(members, byte),
        [b'[', ref members @ .., b']'] => in_set(members, byte),
        _ => class == [byte],
    }
}

fn in_set(mut members: &[u8], byte: u8) -> bool {
    loop {
        let (found, rest) = match *members {
            [] => return false,
            [b'%', letter, ref rest @ ..] => (in_named_class(letter, byte), rest),
            [low, b'-', high, ref rest @ ..] => ((low..=high).contains(&byte), rest),
            [member, ref rest @ ..] => (member == byte, rest),
        };
        if found {
            return true;
        }
        members = rest;
    }
}

fn in_named_class(letter: u8, byte: u8) -> bool {
    let inside = match letter.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => byte.is_ascii_whitespace() || byte == 0x0b,
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return letter == byte,
    };
    inside != letter.is_ascii_uppercase()
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// The count is worth something only if this is the very search that Lua makes.
    #[test]
    fn finds_the_same_matches_as_lua() {
        const PARTS: [&str; 24] = [
            "a", "b", ".", "%a", "%D", "%s", "[ab]", "[^a]", "[a-c1]", "[%d]]", "*", "+", "-", "?",
            "(", ")", "()", "%1", "%b()", "%f[%w]", "^", "$", "%", "[",
        ];
        let lua = mlua::Lua::new();
        let marked: mlua::Function =
            lua.load("function(s, p) return (s:gsub(p, '<%0>')) end").eval().unwrap();
        let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
        let mut with_matches = 0;
        for _ in 0..20_000 {
            let pattern: String =
                (0..rng.random_range(0..6)).map(|_| *PARTS.choose(&mut rng).unwrap()).collect();
            let subject: String = (0..rng.random_range(0..9))
                .map(|_| *b"aab1 ()]".choose(&mut rng).unwrap() as char)
                .collect();
            let mut walker = Walker {
                subject: subject.as_bytes(),
                pattern: pattern.as_bytes(),
                captures: vec![],
                steps: 0,
                allowed: 1 << 20,
            };
            let mut ours = String::new();
            let mut copied = 0;
            let walked = walker.search(0, Search::Every { most: usize::MAX }, &mut |start, end| {
                ours += &format!("{}<{}>", &subject[copied..start], &subject[start..end]);
                copied = end;
            });
            ours += &subject[copied..];
            if let Ok(theirs) = marked.call::<String>((&*subject, &*pattern)) {
                assert!(walked.is_ok(), "gave up on {pattern:?} in {subject:?}");
                assert_eq!(ours, theirs, "{pattern:?} in {subject:?}");
                with_matches += usize::from(theirs != subject);
            }
        }
        assert!(with_matches > 3000, "only {with_matches} searches matched anything");
    }
}
