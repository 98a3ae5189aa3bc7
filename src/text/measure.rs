//! Estimates how wide a text is, for laying things out where there is no font to ask.

/// Gives the width of one line at a font size. It errs on the wide side of the editor's font.
pub fn width(text: &str, size: f32) -> f32 {
    let share = |letter: char| match letter {
        'i' | 'j' | 'l' | ' ' | '.' | ',' | ':' | ';' | '\'' | '!' | '|' | '·' => 0.27,
        'f' | 'r' | 't' | 'I' | '(' | ')' | '[' | ']' | '-' | '/' | '"' => 0.39,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 0.86,
        'A'..='Z' => 0.66,
        '\u{1100}'.. => 1.0,
        _ => 0.57,
    };
    text.chars().map(share).sum::<f32>() * size
}

/// Breaks a text at spaces into at most `most` lines of a width. The last ends in an ellipsis if there was more.
pub fn wrapped(text: &str, size: f32, room: f32, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        let mut is_new_line = true;
        for word in paragraph.split_whitespace() {
            let is_full = lines.len() == most;
            match lines.last_mut() {
                Some(line) if !is_new_line && width(line, size) + width(word, size) < room => {
                    line.push(' ');
                    line.push_str(word);
                }
                Some(line) if is_full => {
                    line.push('…');
                    return lines;
                }
                _ => lines.push(word.to_owned()),
            }
            is_new_line = false;
        }
    }
    lines
}
