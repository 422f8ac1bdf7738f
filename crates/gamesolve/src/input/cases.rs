//! Counts and cases: which of a file's numbers are input, and which say where it ends.

use std::fmt;
use std::ops::Range;

use clap::ValueEnum;
use game_catalog::text::{Number, count, joined};
use game_core::{Buffer, Error, Meter};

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

/// A way to cut a file into cases.
#[derive(Clone, Copy)]
pub(super) struct Form {
    pub(super) batch: Batch,
    /// Whether a case is a count and that many numbers, and not a line.
    pub(super) is_counted: bool,
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let batch = self.batch.to_possible_value().ok_or(fmt::Error)?;
        write!(f, "--batch {}{}", batch.get_name(), if self.is_counted { " --counted" } else { "" })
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
}

/// The numbers of one case, and where it begins: at its count, if it has one.
pub(super) struct Case {
    pub(super) first: usize,
    pub(super) numbers: Range<usize>,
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

    /// Passes each case to `visit`. It fails unless `form` accounts for every number.
    pub(super) fn cases(&self, form: Form, mut visit: impl FnMut(Case)) -> Result<(), Misfit> {
        let len = self.numbers.len();
        let misfit = |index, why: String| Err(Misfit { index, why });
        let announced = self.numbers.first().filter(|_| form.batch == Batch::Numbered);
        if announced.is_some() && !form.is_counted && !self.is_alone(0) {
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
            let head = if form.is_counted { next..next + 1 } else { self.rest_of_line(next) };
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
            let numbers = if form.is_counted { self.counted_at(next)? } else { head };
            let first = std::mem::replace(&mut next, numbers.end);
            visit(Case { first, numbers });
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

    /// The numbers that the one at `index` counts.
    fn counted_at(&self, index: usize) -> Result<Range<usize>, Misfit> {
        let announced = self.numbers[index];
        let left = self.numbers.len() - index - 1;
        let why = match usize::try_from(announced.into()) {
            Ok(0) => "the count is 0; give at least one number, or use --batch until-zero if it ends the cases".into(),
            Ok(len) if len <= left => return Ok(index + 1..index + 1 + len),
            _ => format!("the count is {announced}, with {} after it; correct it", count(left, "number")),
        };
        Err(Misfit { index, why })
    }

    /// The forms whose counts stand alone on their lines, and account for the file exactly.
    fn fitting_forms(&self) -> Vec<Form> {
        let forms = [
            (Batch::Numbered, true),
            (Batch::UntilZero, true),
            (Batch::UntilEnd, true),
            (Batch::Numbered, false),
        ];
        let fits = |form: &Form| {
            let (mut cases, mut are_alone) = (0, true);
            let fit = self.cases(*form, |case| {
                cases += 1;
                are_alone &= !form.is_counted || self.is_alone(case.first);
            });
            // One counted case to the end of the file is a plain counted row.
            fit.is_ok() && are_alone && cases > usize::from(form.batch == Batch::UntilEnd)
        };
        let forms = forms.map(|(batch, is_counted)| Form { batch, is_counted });
        if self.is_alone(0) { forms.into_iter().filter(fits).collect() } else { Vec::new() }
    }

    /// Refuses a file whose first number does not count the rest as `counted` says, or in which
    /// some numbers may be counts that no flag has settled. The message names every reading.
    pub(super) fn settle_counts(
        &self,
        counted: Option<bool>,
        is_batch: bool,
    ) -> Result<(), String> {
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
        let mut forms = self.fitting_forms();
        forms.retain(|form| form.is_counted || !is_batch);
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
