//! The field for a value that is typed out, such as a list or a vector.
//!
//! What is typed counts as soon as it spells a value. Until then it is kept, in red, with what is wrong with it.

use egui::{Key, TextEdit, Ui};
use tickwright_runtime::{KeyType, Literal};

use super::Edited;
use crate::editor::ui::widgets::{complain, named};
use crate::text::typed;
use crate::text::words::{capitalised, clipped};

pub(super) struct TypedField<'a> {
    pub name: &'a str,
    pub tip: &'a str,
    pub wanted: KeyType,
    /// How many numbers a vector must have.
    pub size: Option<usize>,
}

#[derive(Clone)]
struct Draft {
    text: String,
    /// The field's value when it was last typed in. If that changes in some other way, such as by Undo, the draft is
    /// discarded.
    beside: Option<Literal>,
}

impl TypedField<'_> {
    pub fn show(&self, ui: &mut Ui, width: f32, value: Option<&Literal>) -> Edited {
        let id = ui.scope_id().with(self.name);
        let had_focus = ui.memory(|memory| memory.has_focus(id));
        let draft = ui.data(|data| data.get_temp::<Draft>(id));
        let draft = draft.filter(|draft| had_focus || draft.beside.as_ref() == value);
        let mut is_drafted = draft.is_some();
        let held = value.map(Literal::to_string);
        let mut text = draft.map(|draft| draft.text).or(held.clone()).unwrap_or_default();

        let colour = (is_drafted && self.read(&text).is_err()).then(|| ui.visuals().error_fg_color);
        let (hint, examples) = match self.wanted {
            KeyType::Vector => ("x, y", "15, 1 or vec(15, 1)"),
            KeyType::List => ("nil", "[1, 2] or {\"a\", \"b\"}"),
            _ => ("nil", "3, true, \"text\", vec(1, 2), [1, 2] or {x = 1}"),
        };
        let field = TextEdit::singleline(&mut text).id(id).hint_text(hint).text_color_opt(colour);
        let response = ui.add(field.desired_width(width));
        is_drafted |= response.changed();
        let read = self.read(&text);
        let trouble = read.as_ref().err().filter(|_| is_drafted);
        let tip = trouble.map_or_else(
            || format!("{}\nFor example: {examples}.", self.tip),
            |why| capitalised(why),
        );
        let is_cancelled =
            response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape));
        if let Some(why) = trouble.filter(|_| response.lost_focus() && !is_cancelled) {
            let held = held.as_deref().unwrap_or("nil");
            complain(
                ui.ctx(),
                format!(
                    "“{}” was not taken: {why}. {} is {held}",
                    clipped(&text, 60),
                    capitalised(self.name)
                ),
            );
        }
        let is_kept = !is_cancelled && (trouble.is_some() || is_drafted && response.has_focus());
        ui.data_mut(|data| {
            if is_kept {
                data.insert_temp(id, Draft { text, beside: value.cloned() });
            } else {
                data.remove::<Draft>(id);
            }
        });
        let is_changed = named(response, self.name, &tip).changed();
        read.ok().filter(|_| is_changed)
    }

    fn read(&self, text: &str) -> Result<Option<Literal>, String> {
        let read = typed::literal(text, self.wanted)?;
        match self.size.zip(read.as_ref().and_then(axes_of)) {
            Some((size, axes)) if axes.len() != size => {
                Err(format!("this vector has {size} numbers"))
            }
            _ => Ok(read),
        }
    }
}

/// Gives the numbers of a vector, however it is spelt.
pub(super) fn axes_of(value: &Literal) -> Option<Vec<f64>> {
    let entries = match value {
        Literal::Call(name, entries) if matches!(&**name, "vec" | "Vector" | "") => entries,
        Literal::List(entries) => entries,
        _ => return None,
    };
    let axes =
        entries.values().map(|axis| axis.to_value()?.as_number()).collect::<Option<Vec<_>>>();
    axes.filter(|axes| matches!(axes.len(), 2 | 3))
}
