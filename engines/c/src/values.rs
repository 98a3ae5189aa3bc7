//! Values, to and from their form in C.

use std::cell::RefCell;
use std::ffi::c_char;
use std::mem::ManuallyDrop;

use tickwright_runtime::Value;

use crate::boundary::{In, Result};

const NIL: u32 = 0;
const BOOL: u32 = 1;
const NUMBER: u32 = 2;
const ENTITY: u32 = 3;
const TEXT: u32 = 4;
const VECTOR: u32 = 5;
const LIST: u32 = 6;
const MAP: u32 = 7;

/// The runtime has limits of its own. These only end a value that contains itself, before it takes all memory.
const DEEPEST: usize = 64;
const MOST_ITEMS: usize = 1 << 20;

#[repr(C)]
pub struct CValue {
    kind: u32,
    count: u32,
    content: Content,
}

#[repr(C)]
union Content {
    number: f64,
    entity: u64,
    axes: [f64; 3],
    lent: *const (),
    text: ManuallyDrop<In<u8>>,
    items: ManuallyDrop<In<CValue>>,
}

/// Reads a value from C, taking NULL for nil.
#[inline]
pub fn read(value: &In<CValue>) -> Result<Value> {
    value.optional().map_or(Ok(Value::Nil), CValue::to_value)
}

impl CValue {
    #[inline]
    pub fn to_value(&self) -> Result<Value> {
        self.read_within(DEEPEST, &mut { MOST_ITEMS })
    }

    fn read_within(&self, depth: usize, items_left: &mut usize) -> Result<Value> {
        let count = self.count as usize;
        // SAFETY: by the header, `kind` says which member is set, and `count` how much it points to.
        unsafe {
            Ok(match (self.kind, count) {
                (NIL, _) => Value::Nil,
                (BOOL, _) => Value::Bool(self.content.number != 0.0),
                (NUMBER, _) => Value::Number(self.content.number),
                (ENTITY, _) => self.content.entity.into(),
                (TEXT, _) => str::from_utf8(self.content.text.slice(count, "text")?)
                    .map_err(|_| "a text is not UTF-8")?
                    .into(),
                (VECTOR, 2) => [self.content.axes[0], self.content.axes[1]].into(),
                (VECTOR, 3) => self.content.axes.into(),
                (VECTOR, _) => return Err(format!("a vector has 2 or 3 axes, not {count}").into()),
                (LIST, _) => Value::list(read_all(
                    self.content.items.slice(count, "items")?,
                    depth,
                    items_left,
                )?),
                (MAP, _) => map_of(&read_all(
                    self.content.items.slice(2 * count, "items")?,
                    depth,
                    items_left,
                )?)?,
                (other, _) => return Err(format!("{other} is not a type of value").into()),
            })
        }
    }
}

fn read_all(items: &[CValue], depth: usize, items_left: &mut usize) -> Result<Vec<Value>> {
    let too_large = "a value contains itself, or is too large";
    let depth = depth.checked_sub(1).ok_or(too_large)?;
    *items_left = items_left.checked_sub(items.len()).ok_or(too_large)?;
    items.iter().map(|item| item.read_within(depth, items_left)).collect()
}

fn map_of(keys_and_values: &[Value]) -> Result<Value> {
    let mut named = Vec::new();
    let mut by_id = Vec::new();
    for [key, value] in keys_and_values.as_chunks().0 {
        match (key.as_text(), key.as_entity()) {
            (Some(name), _) => named.push((name, value.clone())),
            (_, Some(id)) => by_id.push((id, value.clone())),
            _ => {
                return Err(
                    format!("a map's key must be a text or a whole number, not {key}").into()
                );
            }
        }
    }
    Ok(if by_id.is_empty() { Value::map(named) } else { Value::by_id(by_id).with_fields(named) })
}

/// Owns what the values that it has made for C point to. Growing it moves none of that.
#[derive(Default)]
pub struct Loans {
    texts: Vec<Vec<u8>>,
    lists: Vec<Vec<CValue>>,
}

thread_local! {
    static RESULTS: RefCell<Loans> = RefCell::default();
}

/// Makes a result, which takes the place of this thread's last.
pub fn lend_result<R>(make: impl FnOnce(&mut Loans) -> R) -> R {
    RESULTS.with_borrow_mut(|loans| {
        *loans = Loans::default();
        make(loans)
    })
}

/// Makes a text a result. `None` is NULL.
pub fn lend_text(text: Option<&str>) -> *const c_char {
    lend_result(|loans| text.map_or(std::ptr::null(), |text| loans.text(text)))
}

impl Loans {
    pub fn text(&mut self, text: &str) -> *const c_char {
        self.texts.push_mut([text.as_bytes(), b"\0"].concat()).as_ptr().cast()
    }

    #[inline]
    pub fn value(&mut self, value: &Value) -> CValue {
        match value {
            Value::Nil => CValue { kind: NIL, count: 0, content: Content { number: 0.0 } },
            Value::Bool(flag) => {
                CValue { kind: BOOL, count: 0, content: Content { number: f64::from(*flag) } }
            }
            Value::Number(number) => {
                CValue { kind: NUMBER, count: 0, content: Content { number: *number } }
            }
            _ => self.compound(value),
        }
    }

    fn compound(&mut self, value: &Value) -> CValue {
        let (kind, count, content) = match value {
            Value::Text(text) => (TEXT, text.len(), Content { lent: self.text(text).cast() }),
            _ if let Some(axes) = value.as_vector() => (
                VECTOR,
                axes.len(),
                Content { axes: [axes[0], axes[1], axes.get(2).copied().unwrap_or(0.0)] },
            ),
            _ if let Some(entity) = value.as_entity() => (ENTITY, 0, Content { entity }),
            Value::Map(map) => {
                let by_id = value.ids().map(|(id, item)| [id.into(), item.clone()]);
                let entries: Vec<_> = by_id
                    .chain(map.iter().map(|(name, item)| [name.into(), item.clone()]))
                    .collect();
                (MAP, entries.len(), self.items(entries.as_flattened()))
            }
            _ => (
                LIST,
                value.as_list().map_or(0, <[_]>::len),
                self.items(value.as_list().unwrap_or_default()),
            ),
        };
        CValue { kind, count: count as u32, content }
    }

    fn items(&mut self, items: &[Value]) -> Content {
        let items = items.iter().map(|item| self.value(item)).collect();
        Content { lent: self.lists.push_mut(items).as_ptr().cast() }
    }
}
