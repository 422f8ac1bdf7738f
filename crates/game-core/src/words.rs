//! Numbers for people to read.

/// With a comma between each three digits.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A time that is only an estimate, in a unit that suits it.
pub(crate) fn about(seconds: f64) -> String {
    let units =
        [(86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes"), (1.0, "s"), (1e-3, "ms")];
    let fitting = units.into_iter().find(|(unit, _)| seconds >= 2.0 * unit);
    let (unit, name) = fitting.unwrap_or((1e-6, "µs"));
    format!("{} {name}", grouped((seconds / unit).round() as u64))
}
