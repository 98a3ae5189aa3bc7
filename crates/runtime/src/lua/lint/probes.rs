//! Finds the globals that a script only tests for as it loads, as in `local unpack = unpack or table.unpack`.

use rustc_hash::FxHashSet;

use crate::Text;
use crate::lua::bytecode::{Instruction, Proto};

/// A global is probed for if it is tested, compared with nil, passed to `type`, or is what an `or` falls back on.
pub(super) fn probed_globals(main: &Proto) -> FxHashSet<Text> {
    let at = |place: Option<usize>| Some(main.code.get(place?)?.0);
    // The register that a field is read into, and its name. A read of `_G.name` is one of these too.
    let field_read = |place: Option<usize>| match at(place)? {
        Instruction::GetUpvalueField { to, constant, .. }
        | Instruction::GetField { to, constant, .. } => {
            Some((to, main.constants.get(constant)?.as_deref()?))
        }
        _ => None,
    };
    let mut probed = FxHashSet::default();
    for place in 0..main.code.len() {
        let Some((register, name)) = field_read(Some(place)) else { continue };
        let before = place.checked_sub(1);
        let is_probe = match at(Some(place + 1)) {
            Some(Instruction::Test { tested, .. }) if tested == register => true,
            Some(Instruction::Call { function, .. }) if field_read(before) == Some((function, "type")) => true,
            // What an `or` jumps over is one read, or two for `_G.name`.
            _ => [1, 2].into_iter().any(|reads| {
                matches!(at(place.checked_sub(reads)), Some(Instruction::Branch { skips }) if skips == Some(reads as isize))
            }),
        };
        if is_probe {
            probed.insert(name.into());
        }
    }
    probed
}
