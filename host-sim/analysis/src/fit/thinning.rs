//! Chooses the rows of a log that is too long to fit whole.

use super::job::Job;
use super::report::Report;
use crate::statistics::scattered;
use pendulo_sim::Error;

const MOST_ROWS: usize = 100_000;

/// Fits rows from all through the log, or else every row of a part, if the motion is too quick for that.
pub(super) fn fit(
    mut job: Job,
    fit: fn(&mut Job) -> Result<Report, Error>,
) -> Result<Report, Error> {
    let (lines, count) = (&job.series.lines, job.series.lines.len());
    if count <= MOST_ROWS {
        return fit(&mut job);
    }
    let stride = count.div_ceil(MOST_ROWS);
    let note =
        format!("one in {stride} of the {count} rows is used; to use more, narrow --from and --to");
    let thinned = fit(&mut job.on_rows(scattered(count, stride), note));
    let is_sound = |report: &Report| report.remarks.warnings == job.series.remarks.warnings;
    if thinned.as_ref().is_ok_and(is_sound) {
        return thinned;
    }
    let start = liveliest(&job.series.values[0]);
    let note = format!(
        "one in {stride} of the {count} rows would miss the motion, so only lines {}-{} are used; \
         for others, give --from and --to",
        lines[start],
        lines[start + MOST_ROWS - 1]
    );
    match (
        thinned,
        fit(&mut job.on_rows(start..start + MOST_ROWS, note)),
    ) {
        // A longer time tells more, unless its fit is clearly worse.
        (Ok(thinned), Ok(part)) if !thinned.is_coarse && 2.0 * thinned.merit() > part.merit() => {
            Ok(thinned)
        }
        (Ok(thinned), Err(_)) => Ok(thinned),
        (_, part) => part,
    }
}

/// The first of the [`MOST_ROWS`] rows in which the values travel furthest.
fn liveliest(values: &[f64]) -> usize {
    let step = |row: usize| (values[row + 1] - values[row]).abs();
    let (mut gain, mut best) = (0.0, (0.0, 0));
    for start in 1..=values.len() - MOST_ROWS {
        gain += step(start + MOST_ROWS - 2) - step(start - 1);
        if gain > best.0 {
            best = (gain, start);
        }
    }
    best.1
}
