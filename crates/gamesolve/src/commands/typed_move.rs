//! Which move a player means.

/// The index of the one name that `typed` fits: exactly, or else by its numbers and the starts of
/// its words, so that `l 2` is "left 2" and `1 3` is "heap 1 take 3". The error is how many fit.
pub(super) fn find(typed: &str, names: &[&str]) -> Result<usize, usize> {
    if let Some(index) = names.iter().position(|&name| name == typed) {
        return Ok(index);
    }
    let typed = tokens(typed);
    let fitting = |fits: fn(&[String], &[String]) -> bool| -> Vec<usize> {
        (0..names.len())
            .filter(|&index| !typed.is_empty() && fits(&typed, &tokens(names[index])))
            .collect()
    };
    let exact = fitting(|typed, name| typed == name);
    match (if exact.is_empty() { fitting(abbreviates) } else { exact })[..] {
        [index] => Ok(index),
        ref several => Err(several.len()),
    }
}

fn is_number(token: &str) -> bool {
    token.ends_with(|c: char| c.is_ascii_digit())
}

/// Words and numbers in lower case, without the punctuation between them.
fn tokens(text: &str) -> Vec<String> {
    let (mut tokens, mut previous) = (Vec::<String>::new(), ' ');
    for c in text.to_lowercase().chars() {
        let goes_on = previous.is_alphanumeric() && previous.is_ascii_digit() == c.is_ascii_digit();
        match tokens.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some(last) if goes_on => last.push(c),
            _ if previous == '-' && c.is_ascii_digit() => tokens.push(format!("-{c}")),
            _ => tokens.push(c.into()),
        }
        previous = c;
    }
    tokens
}

/// Whether `typed` has all of `name`'s numbers or none, and only starts of its words, in order.
fn abbreviates(typed: &[String], name: &[String]) -> bool {
    let numbers = |tokens: &[String]| {
        tokens.iter().filter(|token| is_number(token)).cloned().collect::<Vec<_>>()
    };
    let mut words = name.iter().filter(|token| !is_number(token));
    (numbers(typed).is_empty() || numbers(typed) == numbers(name))
        && typed
            .iter()
            .filter(|token| !is_number(token))
            .all(|start| words.any(|word| word.starts_with(start.as_str())))
}

#[test]
fn moves_may_be_shortened_but_not_guessed() {
    let names = ["left 1", "left 2", "right 2", "heap 1 take 12", "(3, -4)"];
    for (typed, index) in [("left 2", 1), ("L2", 1), ("r", 2), ("1", 0), ("1, 12", 3), ("3 -4", 4)]
    {
        assert_eq!(find(typed, &names), Ok(index), "{typed}");
    }
    for (typed, fitting) in
        [("left", 2), ("2", 2), ("left 3", 0), ("3 4", 0), ("-1", 0), ("?!", 0), ("lefty 1", 0)]
    {
        assert_eq!(find(typed, &names), Err(fitting), "{typed}");
    }
}
