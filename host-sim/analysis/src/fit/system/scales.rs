//! Finds how large a change of each parameter is, from what it does.

use nalgebra::DVector;

/// Of a scale.
const PROBE: f64 = 1e-2;
const MOST_PROBES: usize = 8;

/// Brings each `free` scale near to the change that would alter the residuals by `size`, or would
/// stop being linear, whichever is less.
pub(super) fn adjust(
    scales: &mut [f64],
    residuals: &dyn Fn(&[f64]) -> Option<DVector<f64>>,
    (parameters, free): (&[f64], &[usize]),
    size: f64,
) -> Option<()> {
    let own = residuals(parameters)?;
    for &at in free {
        for _ in 0..MOST_PROBES {
            let (scale, probe) = (scales[at], PROBE * scales[at]);
            let change = |sign: f64| {
                let mut nudged = parameters.to_vec();
                nudged[at] += sign * probe;
                Some(residuals(&nudged)? - &own)
            };
            let Some((up, down)) = change(1.0).zip(change(-1.0)) else {
                scales[at] *= 0.1;
                continue;
            };
            let effect = up.norm().max(down.norm()) / size;
            let bend = (&up + &down).norm() / (&up - &down).norm();
            // Rounding and kinks also look like a bend, so only a strong one in a clear effect shrinks it.
            let straight = match bend > 0.1 && effect > 1e-6 {
                true => probe / bend.min(1.0),
                false => scale.max(probe / bend),
            };
            let found = (probe / effect).min(straight.max(parameters[at].abs()));
            scales[at] = found.clamp(1e-3 * scale, 1e2 * scale);
            if (0.2..5.0).contains(&(scales[at] / scale)) {
                break;
            }
        }
    }
    Some(())
}
