//! Lines of text, and room for them.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

pub fn wrapped(text: &str, style: Style, width: u16) -> Vec<Line<'static>> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < usize::from(width) => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word.into()),
        }
    }
    (lines.into_iter().map(|line| Line::styled(line, style))).collect()
}

pub fn cut_top(rest: &mut Rect, lines: usize) -> Rect {
    let height = lines.min(rest.height.into()) as u16;
    let part = Rect { height, ..*rest };
    (rest.y, rest.height) = (part.bottom(), rest.height - height);
    part
}

pub fn cut_bottom(rest: &mut Rect, lines: usize) -> Rect {
    let height = lines.min(rest.height.into()) as u16;
    rest.height -= height;
    Rect::new(rest.x, rest.bottom(), rest.width, height)
}
