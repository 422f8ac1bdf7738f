//! Brackets. A row may be one bracketed list with words around it, and no number outside it.

const OUTSIDE: &str = "a number stands outside the bracketed list; remove it or the brackets";
pub(super) const REPEATED: &str = "this may repeat a number; write out the numbers themselves";

/// The functions that make a list of their arguments, or of their one list.
const CONSTRUCTORS: &str =
    "array arrayof asarray aslist c deque intarrayof list listof of series tensor tuple vec vector";

#[derive(Default)]
pub(super) struct List {
    state: State,
    /// How many numbers came before the list opened.
    before: usize,
    /// What is wrong with the first word since the last bracket, unless a bracket follows it.
    label: Option<String>,
    /// A function around the brackets that may make other numbers of them.
    function: Option<String>,
    /// Whether this is inside `vec![...]`.
    pub(super) is_macro: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Ahead,
    Open {
        /// Whether a parenthesis opened it, with no name before that.
        is_bare: bool,
    },
    Closed,
}

/// Each method takes the count of numbers so far.
impl List {
    pub(super) fn open(&mut self, bracket: u8, numbers: usize) -> Result<(), String> {
        match self.state {
            State::Ahead => self.before = numbers,
            State::Open { .. } if numbers == self.before => {}
            _ => return Err("a second list opens here; give one list of numbers, or use --batch until-end if each line is a case".into()),
        }
        self.state = State::Open { is_bare: self.label.take().is_none() && bracket == b'(' };
        Ok(())
    }

    /// Takes a `word` that a bracket follows directly.
    pub(super) fn call(&mut self, word: &str) {
        let name = word.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(word);
        self.is_macro = word.ends_with('!');
        let makes_list = CONSTRUCTORS.split(' ').any(|own| own.eq_ignore_ascii_case(name));
        if word.starts_with('-') || (name.starts_with(char::is_alphabetic) && !makes_list) {
            self.function
                .get_or_insert_with(|| if word.starts_with('-') { word } else { name }.into());
        }
    }

    pub(super) fn close(&mut self, numbers: usize, after_comma: bool) -> Result<(), String> {
        if let Some(name) = self.function.take().filter(|_| numbers > self.before) {
            return Err(format!(
                "`{name}` may make other numbers of these; write out the numbers themselves"
            ));
        }
        self.is_macro = false;
        self.state = match (self.state, numbers - self.before) {
            (State::Open { is_bare: true }, 1) if !after_comma => {
                return Err("a number in parentheses may be negative; write it with a minus sign, or without them".into());
            }
            // As in `int coins[] = {3, 2}`.
            (State::Ahead | State::Open { .. }, 0) => State::Ahead,
            _ => State::Closed,
        };
        Ok(())
    }

    /// Takes a word that is no number, for the reason `why`.
    pub(super) fn word(&mut self, word: &str, why: String, numbers: usize) -> Result<(), String> {
        let mut pieces = word.split(|c: char| !c.is_alphanumeric() && c != '_');
        let has_number = pieces.any(|piece| piece.starts_with(char::is_numeric));
        match self.state {
            State::Closed if !has_number => Ok(()),
            _ if has_number || numbers > self.before => Err(self.label.take().unwrap_or(why)),
            _ => {
                self.label.get_or_insert(why);
                Ok(())
            }
        }
    }

    /// Whether a number may come next.
    #[inline]
    pub(super) fn admits_number(&self) -> bool {
        self.label.is_none() && self.state != State::Closed
    }

    /// Why it may not.
    pub(super) fn refusal(&mut self) -> String {
        self.label.take().unwrap_or_else(|| OUTSIDE.into())
    }

    pub(super) fn end_line(&mut self) -> Result<(), String> {
        self.label.take().map_or(Ok(()), Err)
    }

    /// Only the numbers up to a count, which are `allowed` many, may come before the list.
    pub(super) fn finish(&self, allowed: usize, numbers: usize) -> Result<(), String> {
        if matches!(self.state, State::Open { .. }) && numbers > self.before {
            return Err("a list opens and is not closed; add the rest of it".into());
        }
        if self.before > allowed { Err(OUTSIDE.into()) } else { Ok(()) }
    }
}
