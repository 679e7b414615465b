//! A frame of the cloth: four steps of semi-implicit Euler. The error is that of any coordinate, in m.
//!
//! The peers take any mesh, with constants for each spring and a mass for each particle. They measure
//! length in pitches and mass in `MASS`. A spring of span d pulls with gain × d, where
//! gain = stiffness − preload / |d| + damping × (d′ · d) / |d|².

use crate::case::{Case, Measure, each, no_input, units};
use crate::float;
use crate::integer::{Halves, decode, encode, limit, mul, reciprocal_root, square};
use crate::work::{GRAVITY, cloth::*};
use core::array::from_fn;
use pendulo_core::Error;
use pendulo_core::integrate::SemiImplicitEuler;
use pendulo_core::number::Real;
use pendulo_core::particle::{Cloth, Gravity, Particles, Springs};

const MOST_SPRINGS: usize = 112;

pub fn ours<T: Real>() -> Result<impl Measure, Error> {
    let cloth = Cloth::new(SIDE, SIDE, PITCH).with_mass(MASS);
    let cloth = cloth.with_springs(STIFFNESS, DAMPING).with_lean(LEAN);
    let units = units::<T>(cloth.fitting_units(GRAVITY, 0.0));
    let mut particles = Particles::<T, 2, { 2 * PARTICLES }>::new(STEP, units)?;
    let mut springs = Springs::<T, MOST_SPRINGS>::new(units);
    cloth.weave(&mut particles, &mut springs)?;
    Ok(Case {
        plan: (Gravity::down(GRAVITY, units)?, springs),
        state: particles,
        encode: no_input,
        step: |forces, particles, []| {
            (0..STEPS_IN_FRAME).for_each(|_| particles.step(SemiImplicitEuler, forces));
        },
        read: |_, particles| {
            assert_eq!(particles.saturations(), 0);
            let place = |index| particles.get(index).unwrap().position;
            coordinates(from_fn(place))
        },
    })
}

fn coordinates(places: [[f64; 2]; PARTICLES]) -> [f64; 2 * PARTICLES] {
    from_fn(|i| places[i / 2][i % 2])
}

const FALL: f64 = -GRAVITY * STEP * STEP / PITCH;
const PULL: f64 = STIFFNESS * STEP * STEP / MASS;
const DRAG: f64 = DAMPING * STEP / MASS;

/// `Factor` is the form in which a `T` is quickest to multiply by.
#[derive(Clone, Copy)]
struct Spring<T, Factor> {
    ends: [u8; 2],
    stiffness: T,
    /// The stiffness times the rest length.
    preload: Factor,
    damping: T,
}

#[repr(C)] // A short offset is cheaper to load from.
struct Mesh<T, Factor> {
    count: usize,
    gravity: [T; 2],
    springs: [Spring<T, Factor>; MOST_SPRINGS],
}

impl<T: Copy, Factor: Copy> Mesh<T, Factor> {
    fn new(gravity: [T; 2], stiffness: T, preload: Factor, damping: T) -> Self {
        let mut pairs = springs();
        Self {
            count: springs().count(),
            gravity,
            springs: from_fn(|_| Spring {
                ends: pairs.next().unwrap_or_default().map(|end| end as u8),
                stiffness,
                preload,
                damping,
            }),
        }
    }
}

#[repr(C, align(32))] // So that an index needs only a shift.
struct Particle<T, Factor> {
    position: [T; 2],
    velocity: [T; 2],
    force: [T; 2],
    /// 1 / mass, or zero if it is pinned.
    lightness: Factor,
}

fn particles<T: Copy + Default, Factor>(
    length: fn(f64) -> T,
    lightness: fn(f64) -> Factor,
) -> [Particle<T, Factor>; PARTICLES] {
    from_fn(|index| Particle {
        position: start(index, libm::sincos(LEAN)).map(|metres| length(metres / PITCH)),
        velocity: Default::default(),
        force: Default::default(),
        lightness: lightness(f64::from(index >= SIDE)),
    })
}

/// Positions, velocities, forces and gains are in Q26. Each spring must stay from ½ to 2 pitches long.
pub fn in_integers() -> impl Measure {
    type All = [Particle<i32, Halves>; PARTICLES];

    #[inline(never)] // Each loop has the few registers to itself.
    fn pull(mesh: &Mesh<i32, Halves>, all: &mut All) {
        for spring in &mesh.springs[..mesh.count] {
            let [a, b] = each(|i| usize::from(spring.ends[i]) % PARTICLES);
            // In Q29, and its square in Q26.
            let span: [_; 2] = each(|i| (all[b].position[i] - all[a].position[i]) << 3);
            let squared = square::<32>(span[0]) + square::<32>(span[1]);
            assert!((1..16).contains(&(squared >> 24)));
            // Damping is slight, so 14 bits do for it: d′ · d and its quotient are in Q14.
            let along =
                |i: usize| ((all[b].velocity[i] - all[a].velocity[i]) >> 11) * (span[i] >> 16);
            let parting = (along(0) + along(1)) >> 14;
            let inverse = Halves::from(reciprocal_root(squared));
            let rate = (((parting * inverse.high) >> 12) * inverse.high) >> 12;
            let gain = spring.stiffness - mul::<32>(spring.preload, inverse)
                + ((rate * spring.damping) >> 8);
            for (i, span) in span.into_iter().enumerate() {
                let force = mul::<29>(gain, span);
                all[a].force[i] += force;
                all[b].force[i] -= force;
            }
        }
    }

    #[inline(never)]
    fn advance(mesh: &Mesh<i32, Halves>, all: &mut All) {
        for one in all {
            if one.lightness.high != 0 {
                for i in 0..2 {
                    let kick = mesh.gravity[i] + mul::<29>(one.lightness, one.force[i]);
                    one.velocity[i] = limit::<25>(one.velocity[i] + kick);
                    one.position[i] = limit::<30>(one.position[i] + one.velocity[i]);
                }
            }
            one.force = [0; 2];
        }
    }

    let (stiffness, preload) = (encode(PULL, 26), Halves::encode(PULL, 30));
    Case {
        plan: Mesh::new([0, encode(FALL, 26)], stiffness, preload, encode(DRAG, 20)),
        state: particles(
            |length| encode(length, 26),
            |lightness| Halves::encode(lightness, 29),
        ),
        encode: no_input,
        step: |mesh, all, []| {
            for _ in 0..STEPS_IN_FRAME {
                pull(mesh, all);
                advance(mesh, all);
            }
        },
        read: |_, all| coordinates(from_fn(|n| all[n].position.map(|x| decode(x, 26) * PITCH))),
    }
}

/// No spring may shrink to a point.
pub fn in_f32() -> impl Measure {
    #[inline(never)]
    fn step(mesh: &Mesh<f32, f32>, all: &mut [Particle<f32, f32>; PARTICLES]) {
        for spring in &mesh.springs[..mesh.count] {
            let [a, b] = each(|i| usize::from(spring.ends[i]) % PARTICLES);
            let span: [_; 2] = each(|i| all[b].position[i] - all[a].position[i]);
            let inverse = 1.0 / float::sqrt(float::dot(span, span));
            let parting = float::dot(each(|i| all[b].velocity[i] - all[a].velocity[i]), span);
            let gain =
                spring.stiffness + (spring.damping * parting * inverse - spring.preload) * inverse;
            for (i, span) in span.into_iter().enumerate() {
                all[a].force[i] += gain * span;
                all[b].force[i] -= gain * span;
            }
        }
        for one in all {
            // An integer is quicker to test.
            if one.lightness.to_bits() != 0 {
                for i in 0..2 {
                    one.velocity[i] += mesh.gravity[i] + one.lightness * one.force[i];
                    one.position[i] += one.velocity[i];
                }
            }
            one.force = [0.0; 2];
        }
    }

    Case {
        plan: Mesh::new([0.0, FALL as f32], PULL as f32, PULL as f32, DRAG as f32),
        state: particles(|length| length as f32, |lightness| lightness as f32),
        encode: no_input,
        step: |mesh, all, []| (0..STEPS_IN_FRAME).for_each(|_| step(mesh, all)),
        read: |_, all| coordinates(from_fn(|n| all[n].position.map(|x| f64::from(x) * PITCH))),
    }
}
