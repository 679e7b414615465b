//! The defmt log. Without the `defmt` feature, these do nothing.
//!
//! Each line starts with the tick count, as seconds. The host does the formatting.

#![cfg_attr(not(feature = "defmt"), allow(unused_variables))]

use crate::config::Scene;
use pendulo_core::number::Fixed;
use pendulo_link::{Fault, Mode, Status};

pub(crate) fn scene(tick: u32, scene: Scene) {
    #[cfg(feature = "defmt")]
    match scene {
        Scene::SwingFree => defmt::info!("{=u32:ms} swing free", tick),
        Scene::Catch => defmt::info!("{=u32:ms} catch", tick),
        Scene::Hold(angle) => defmt::info!("{=u32:ms} hold {=i16}°", tick, whole_degrees(angle)),
        Scene::LetGo => defmt::info!("{=u32:ms} let go", tick),
        Scene::Control => {}
    }
}

pub(crate) fn kick(tick: u32) {
    #[cfg(feature = "defmt")]
    defmt::info!("{=u32:ms} kick", tick);
}

pub(crate) fn mode(tick: u32, mode: Mode) {
    #[cfg(feature = "defmt")]
    defmt::info!("{=u32:ms} {}", tick, mode);
}

pub(crate) fn fault(tick: u32, fault: Fault) {
    #[cfg(feature = "defmt")]
    defmt::error!("{=u32:ms} outputs off: {}", tick, fault);
}

pub(crate) fn status(tick: u32, angle: Fixed, status: &Status) {
    #[cfg(feature = "defmt")]
    defmt::info!(
        "{=u32:ms} angle {=i16}°, late ticks {=u32}, saturations {=u32}",
        tick,
        whole_degrees(angle.to_bits()),
        status.late_ticks,
        status.saturations,
    );
}

#[cfg(feature = "defmt")]
fn whole_degrees(angle: i32) -> i16 {
    // The top 16 bits count 65536ths of a turn.
    (((angle >> 16) * 360 + (1 << 15)) >> 16) as i16
}
