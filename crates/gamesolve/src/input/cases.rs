//! Counts and cases: which of a file's numbers are input, and which say where it ends.

use std::fmt;
use std::ops::Range;

use clap::ValueEnum;
use game_catalog::text::{Number, count, joined};
use game_core::solving::Buffer;
use game_core::{Error, Meter};

/// Where the cases of a file end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Batch {
    /// Cases run to the end of the file
    UntilEnd,
    /// The first line counts the cases
    Numbered,
    /// A case of zeros, or a count of 0, ends them
    UntilZero,
}

/// Whether a file has counts among its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Counted {
    /// A count comes first or, on a line of its own, just before the row
    True,
    /// Every number is input
    False,
    /// A count comes first, and counts all of a case's numbers
    All,
    /// A count comes just before the row, as `check` writes it
    Row,
}

/// What is known of a file's counts before it is read.
#[derive(Clone, Copy, Default)]
pub(super) struct Counting {
    pub(super) flag: Option<Counted>,
    /// How many numbers the game takes before its row.
    pub(super) leading: usize,
}

impl Counting {
    /// Whether there are counts, if a flag says.
    pub(super) fn is_counted(self) -> Option<bool> {
        self.flag.map(|flag| flag != Counted::False)
    }
}

/// A way to cut a file into cases.
#[derive(Clone, Copy)]
pub(super) struct Form {
    pub(super) batch: Batch,
    /// How many of a case's numbers come before the count of its others. Without, a case is a line.
    pub(super) count_at: Option<usize>,
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let batch = self.batch.to_possible_value().ok_or(fmt::Error)?;
        let counted = match self.count_at {
            None => "",
            Some(0) => " --counted",
            Some(_) => " --counted=row",
        };
        write!(f, "--batch {}{counted}", batch.get_name())
    }
}

/// All the numbers of a file, and the lines that they stand on.
pub(super) struct Sheet<T> {
    pub(super) numbers: Buffer<T>,
    /// A bit for each number, set if it is the first of its line.
    firsts: Buffer<u64>,
    /// The first number and the line number of each line, or of the first line only.
    places: Buffer<(usize, u64)>,
    keeps_places: bool,
    /// The most numbers on one line.
    pub(super) widest: usize,
    /// Whether the first number is inside brackets, where there are no counts.
    pub(super) begins_in_list: bool,
}

/// Why the numbers from `index` on are not what a form expects.
pub(super) struct Misfit {
    pub(super) index: usize,
    pub(super) why: String,
}

impl<T: Number> Sheet<T> {
    pub(super) fn new(keeps_places: bool, meter: &Meter) -> Self {
        Self {
            numbers: meter.buffer(),
            firsts: meter.buffer(),
            places: meter.buffer(),
            keeps_places,
            widest: 0,
            begins_in_list: false,
        }
    }

    /// Says that the last `width` numbers stand on `line`.
    #[inline]
    pub(super) fn end_line(&mut self, line: u64, width: usize) -> Result<(), Error> {
        let first = self.numbers.len() - width;
        while self.firsts.len() <= first / 64 {
            self.firsts.push(0)?;
        }
        self.firsts[first / 64] |= 1 << (first % 64);
        self.widest = self.widest.max(width);
        if self.keeps_places || first == 0 { self.places.push((first, line)) } else { Ok(()) }
    }

    pub(super) fn line_of(&self, index: usize) -> u64 {
        let after = self.places.partition_point(|&(first, _)| first <= index);
        after.checked_sub(1).map_or(1, |place| self.places[place].1)
    }

    /// The numbers from `index` to the end of its line.
    fn rest_of_line(&self, index: usize) -> Range<usize> {
        let is_first = |&next: &usize| {
            self.firsts.get(next / 64).is_some_and(|bits| bits >> (next % 64) & 1 == 1)
        };
        index..(index + 1..self.numbers.len()).find(is_first).unwrap_or(self.numbers.len())
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &[T]> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let line = (next < self.numbers.len()).then(|| self.rest_of_line(next))?;
            next = line.end;
            Some(&self.numbers[line])
        })
    }

    fn is_alone(&self, index: usize) -> bool {
        self.rest_of_line(index).len() == 1
            && (index == 0 || self.rest_of_line(index - 1).len() == 1)
    }

    /// Passes each case, with its count, to `visit`. It fails unless `form` accounts for every number.
    pub(super) fn cases(
        &self,
        form: Form,
        mut visit: impl FnMut(Range<usize>),
    ) -> Result<(), Misfit> {
        let len = self.numbers.len();
        let misfit = |index, why: String| Err(Misfit { index, why });
        let announced = self.numbers.first().filter(|_| form.batch == Batch::Numbered);
        if announced.is_some() && form.count_at.is_none() && !self.is_alone(0) {
            return misfit(
                0,
                "the first line has several numbers; put the count of the cases alone on it".into(),
            );
        }
        let mut next = usize::from(announced.is_some());
        let mut cases = 0_u64;
        while next < len {
            if announced.is_some_and(|&announced| announced.into() == i128::from(cases)) {
                return misfit(
                    next,
                    format!(
                        "the first line announces only {}; correct it, or add --counted if each case has a count",
                        count(cases, "case")
                    ),
                );
            }
            let head = form
                .count_at
                .map_or_else(|| self.rest_of_line(next), |at| next..len.min(next + at + 1));
            let is_zero = self.numbers[head.clone()].iter().all(|&number| number.into() == 0);
            if is_zero && form.batch == Batch::UntilZero {
                if head.end < len {
                    return misfit(
                        head.end,
                        "it comes after the zero that ends the cases; remove one of them".into(),
                    );
                }
                return Ok(());
            }
            let end = form.count_at.map_or(Ok(head.end), |at| self.end_of_counted(next + at))?;
            visit(std::mem::replace(&mut next, end)..end);
            cases += 1;
        }
        match announced {
            Some(&announced) if announced.into() != i128::from(cases) => misfit(
                len,
                format!(
                    "the file ends before it, and the first line announces {announced}; correct that line"
                ),
            ),
            None if form.batch == Batch::UntilZero => misfit(
                len,
                "the file ends before a zero does; add one, or use --batch until-end".into(),
            ),
            _ => Ok(()),
        }
    }

    /// Where the numbers end that the one at `index` counts.
    fn end_of_counted(&self, index: usize) -> Result<usize, Misfit> {
        let Some(&announced) = self.numbers.get(index) else {
            return Err(Misfit {
                index,
                why: "the file ends before the count; add the rest".into(),
            });
        };
        let left = self.numbers.len() - index - 1;
        let why = match usize::try_from(announced.into()) {
            Ok(0) => "the count is 0; give at least one number, or use --batch until-zero if it ends the cases".into(),
            Ok(len) if len <= left => return Ok(index + 1 + len),
            _ => format!("the count is {announced}, with {} after it; correct it", count(left, "number")),
        };
        Err(Misfit { index, why })
    }

    /// How many cases `form` cuts the file into, if its counts all stand alone on their lines.
    fn cases_with_lone_counts(&self, form: Form) -> Option<usize> {
        let (mut cases, mut are_alone) = (0, form.batch != Batch::Numbered || self.is_alone(0));
        let fit = self.cases(form, |case| {
            cases += 1;
            are_alone &= form.count_at.is_none_or(|at| self.is_alone(case.start + at));
        });
        (fit.is_ok() && are_alone).then_some(cases)
    }

    /// The forms whose counts stand alone on their lines, and account for the file exactly.
    fn fitting_forms(&self, leading: usize) -> Vec<Form> {
        let places = [Some(0)].into_iter().chain((leading > 0).then_some(Some(leading)));
        let counted = places.flat_map(|count_at| {
            [Batch::Numbered, Batch::UntilZero, Batch::UntilEnd]
                .map(|batch| Form { batch, count_at })
        });
        // One counted case to the end of the file is a plain counted row.
        let fits = |form: &Form| {
            self.cases_with_lone_counts(*form) > Some(usize::from(form.batch == Batch::UntilEnd))
        };
        // Most files fail this at once, which spares a pass over them for each form.
        let has_lone_count = (0..self.numbers.len()).take(leading + 1).any(|at| self.is_alone(at));
        let forms = counted.chain([Form { batch: Batch::Numbered, count_at: None }]);
        forms.filter(|form| has_lone_count && fits(form)).collect()
    }

    /// Where the count stands in each case of a `batch`, or else in the file's one case.
    pub(super) fn count_at(
        &self,
        counting: Counting,
        batch: Option<Batch>,
    ) -> Result<Option<usize>, String> {
        let leading = counting.leading;
        let form = |at| Form { batch: batch.unwrap_or(Batch::UntilEnd), count_at: Some(at) };
        let is_whole = |cases: usize| cases == 1 || (cases > 1 && batch.is_some());
        let fits_before_row = leading > 0
            && matches!(counting.flag, None | Some(Counted::True))
            && !self.begins_in_list
            && self.cases_with_lone_counts(form(leading)).is_some_and(is_whole);
        match counting.flag {
            Some(Counted::Row) if leading > 0 => {
                let mut cases = 0;
                match (batch, self.cases(form(leading), |_| cases += 1)) {
                    (None, Err(Misfit { why, .. })) if cases == 0 => Err(why),
                    (None, fit) if fit.is_err() || cases > 1 => {
                        Err("more numbers follow than the count says; correct it, or add --batch"
                            .into())
                    }
                    _ => Ok(Some(leading)),
                }
            }
            Some(Counted::True) if fits_before_row => {
                let mut cases = 0;
                if self.cases(form(0), |_| cases += 1).is_ok() && is_whole(cases) {
                    return Err("the count may come first or just before the row; pass --counted=all if it comes first, or --counted=row if it comes before the row".into());
                }
                Ok(Some(leading))
            }
            None if fits_before_row && batch.is_none() => Err(format!(
                "{} may be the count of the row after it; pass --counted=row if it is, or --counted=false if it is input like the others",
                self.numbers[leading]
            )),
            None if self.begins_in_list => Ok(None),
            _ => {
                self.settle_counts(counting, batch.is_some())?;
                Ok((counting.is_counted() == Some(true)).then_some(0))
            }
        }
    }

    /// Takes the count out of a `case`, and returns where its other numbers then are.
    pub(super) fn without_count(
        &mut self,
        case: Range<usize>,
        count_at: Option<usize>,
    ) -> Range<usize> {
        let Some(at) = count_at else { return case };
        self.numbers[case.start..=case.start + at].rotate_right(1);
        case.start + 1..case.end
    }

    /// Refuses a file whose first number does not count the rest as `counted` says, or in which
    /// some numbers may be counts that no flag has settled. The message names every reading.
    fn settle_counts(&self, counting: Counting, is_batch: bool) -> Result<(), String> {
        let counted = counting.is_counted();
        let first = self.numbers[0];
        let rest = self.numbers.len() - 1;
        let is_count = !is_batch && first.into() == rest as i128;
        let following = count(rest, "number");
        match counted {
            Some(true) if is_count && rest == 0 => {
                return Err("there are no numbers after the count; give at least one".into());
            }
            Some(true) if !is_count && !is_batch => {}
            None => {}
            Some(_) => return Ok(()),
        }
        let mut forms = self.fitting_forms(counting.leading);
        forms.retain(|form| form.count_at.is_some() || !is_batch);
        let as_cases = format!("`solve` reads it as cases with {}", joined(&forms, ", or with "));
        let or_cases = if forms.is_empty() { String::new() } else { format!("; {as_cases}") };
        if counted.is_some() {
            let remedy = if forms.is_empty() { "correct it" } else { &as_cases };
            Err(format!("the count is {first}, with {following} after it; {remedy}"))
        } else if is_count && rest > 0 && self.is_alone(0) {
            Err(format!(
                "{first} may be the count of the {following} after it; pass --counted if they are one row, or --counted=false if it is one of them{or_cases}"
            ))
        } else if self.widest > 1 && !forms.is_empty() {
            Err(format!(
                "the numbers that stand alone may be counts; {as_cases}, and --counted=false reads them as input like the others"
            ))
        } else {
            Ok(())
        }
    }
}
