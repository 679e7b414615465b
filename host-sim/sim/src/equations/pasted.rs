//! Lets the TOML around the equations be pasted from a document too.

/// The text with straight quotes around its strings, `-` for a minus sign, and quotes around a key such
/// as `θ` or `x'`. Strings and comments stay as they are, and so does valid TOML.
pub(super) fn as_toml(text: &str) -> String {
    let (mut rest, mut plain) = (text, String::new());
    while let Some(letter) = rest.chars().next() {
        let word = rest.len() - rest.trim_start_matches(is_in_word).len();
        let length = match letter {
            '"' | '“' | '”' | '„' => string(rest, '"', &mut plain),
            '\'' | '‘' | '’' => string(rest, '\'', &mut plain),
            '#' => {
                let end = rest.find('\n').unwrap_or(rest.len());
                plain += &rest[..end];
                end
            }
            _ if is_in_word(letter) => {
                let (word, after) = rest.split_at(word);
                let is_key = after.trim_start_matches([' ', '\t']).starts_with('=');
                match is_key && (!word.is_ascii() || word.contains('\'')) {
                    true => plain += &format!("\"{word}\""),
                    false => plain += word,
                }
                word.len()
            }
            _ => {
                plain.push(if "−–".contains(letter) {
                    '-'
                } else {
                    letter
                });
                letter.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    plain
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_'′’″".contains(letter)
}

/// Copies the string that `text` starts with between `straight` quotes, and returns its length.
fn string(text: &str, straight: char, plain: &mut String) -> usize {
    let quotes = match (straight, text.starts_with(straight)) {
        ('"', true) => "\"",
        ('"', false) => "\"“”„",
        (_, true) => "'",
        (_, false) => "'‘’",
    };
    let run = |text: &str, most: usize| {
        let run = text
            .chars()
            .take(most)
            .take_while(|&it| quotes.contains(it));
        run.fold((0, 0), |(count, bytes), it| {
            (count + 1, bytes + it.len_utf8())
        })
    };
    let count = if run(text, 3).0 == 3 { 3 } else { 1 };
    let start = run(text, count).1;
    plain.extend([straight].repeat(count));
    let mut letters = text[start..].char_indices().map(|it| (start + it.0, it.1));
    while let Some((at, letter)) = letters.next() {
        // A long string may end in two quotes of its own.
        let (found, bytes) = run(&text[at..], if count == 3 { 5 } else { 1 });
        if found >= count {
            plain.extend([straight].repeat(found));
            return at + bytes;
        }
        plain.push(letter);
        match letter {
            '\n' if count == 1 => return at + 1,
            '\\' if straight == '"' => plain.extend(letters.next().map(|it| it.1)),
            _ => {}
        }
    }
    text.len()
}
