//! Says which rows a fit used, and whether to trust it.

use super::Job;
use super::assessed::Assessed;
use crate::data::list_lines;
use crate::statistics::{root_mean_square, step_sizes, widest_range};
use pendulo_message::text::counted;
use pendulo_sim::Error;

/// Each is an RMS error, as a share of the data's own standard deviation.
const USELESS: f64 = 0.7;
pub(super) const POOR: f64 = 0.15;
const POOR_IF_SMOOTH: f64 = 0.05;

pub(super) fn review(job: &mut Job, found: &Assessed) -> Result<(), Error> {
    let share = found.unexplained();
    let cause = format!(
        "the RMS error is {:.0} % of the data's own spread",
        100.0 * share
    );
    if share.is_nan() || share > USELESS {
        return Err(Error::Failed(format!(
            "no fit: the data look like noise, or like no {}, since {cause}; see --value, --from and --to",
            job.subject.name()
        )));
    }
    let changes = step_sizes(&found.residuals);
    // This is a correlation over 0.9 between neighbours.
    let is_smooth = root_mean_square(&changes) < 0.45 * root_mean_square(&found.residuals);
    let remarks = &mut job.series.remarks;
    if is_smooth && share > POOR_IF_SMOOTH {
        remarks.warn(format!(
            "the fit is poor: {cause}, and the residuals have a pattern that the model lacks. Look at --plot"
        ));
    } else if share > POOR {
        remarks.warn(format!(
            "the fit is poor, or the data noisy: {cause}. Look at --plot"
        ));
    }
    let (rows, parameters) = (found.residuals.len(), found.fit.free.len());
    if rows < 3 * parameters {
        remarks.warn(format!(
            "{rows} values are few for {parameters} parameters, so the uncertainties are rough"
        ));
    }
    explain_rows(job, found);
    Ok(())
}

/// The residuals' RMS, but no more than their roughness allows: a smooth misfit is not noise.
fn noise(residuals: &[f64]) -> f64 {
    /// A correlation of 0.8 between neighbours hides about this factor.
    const MARGIN: f64 = 3.0;
    // A fourth difference has 70 times the variance of white noise.
    let difference = |[a, b, c, d, e]: &[f64; 5]| a + e - 4.0 * (b + d) + 6.0 * c;
    let differences: Vec<_> = residuals.array_windows().map(difference).collect();
    root_mean_square(residuals).min(MARGIN * root_mean_square(&differences) / 70f64.sqrt())
}

fn explain_rows(job: &mut Job, found: &Assessed) {
    let (fit, lines, remarks) = (&found.fit, &job.series.lines, &mut job.series.remarks);
    let range = |rows| widest_range(&fit.samples.smoothed(rows));
    let still = (8.0 * noise(&found.residuals)).max(0.01 * range(fit.window.clone()));
    let (before, after) = (0..fit.window.start, fit.window.end..lines.len());
    let ends = [
        (before, "before the free motion"),
        (after, "where the motion leaves the model"),
    ];
    for (rows, moving_cause) in ends.into_iter().filter(|(rows, _)| !rows.is_empty()) {
        let is_still = rows.len() > 5 && range(rows.clone()) < still;
        let is_past_limit = rows.start > 0
            && fit.samples.times[rows.start] - fit.start() > fit.model.longest_span();
        let cause = match (is_still, is_past_limit) {
            (true, _) => "at rest",
            (_, true) => "past the most that one fit takes",
            _ => moving_cause,
        };
        let text = format!(
            "left out {} {cause}: lines {}-{}",
            counted(rows.len() as u64, "row"),
            lines[rows.start],
            lines[rows.end - 1]
        );
        match !is_still && 2 * rows.len() > fit.window.len() {
            true => remarks.warn(format!("{text}. See --plot, --from, --to and --all-rows")),
            false => remarks.note(text),
        }
    }
    let glitches = fit.glitch_lines(lines);
    if !glitches.is_empty() {
        let text = format!("left out as glitches: {}", list_lines(&glitches));
        match glitches.len() * 20 > fit.window.len() {
            true => remarks.warn(format!("{text}. That is many; see --plot and --all-rows")),
            false => remarks.note(text),
        }
    }
}
