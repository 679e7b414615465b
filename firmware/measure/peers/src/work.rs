//! The figures of each piece of work, which the cases and their references share. SI units throughout.

pub const GRAVITY: f64 = 9.81;

/// A cart that carries a uniform rod, let go at an angle and pushed to and fro.
pub mod cart_pole {
    pub const STEP: f64 = 0.001;
    pub const CART_MASS: f64 = 0.5;
    pub const ROD_MASS: f64 = 0.2;
    pub const ROD_LENGTH: f64 = 0.6;
    /// In N·s/m.
    pub const CART_DAMPING: f64 = 0.1;
    /// In 1/s.
    pub const ROD_DAMPING: f64 = 0.05;
    pub const RELEASE: f64 = 1.0;
    pub const TOP_FORCE: f64 = 2.0;
}

/// Two point masses on light rods, let go at rest. The upper comes first.
pub mod double_pendulum {
    pub const STEP: f64 = 0.001;
    pub const MASSES: [f64; 2] = [2.0, 1.0];
    pub const LENGTHS: [f64; 2] = [1.0, 1.0];
    pub const RELEASE: [f64; 2] = [2.0, 1.0];
}

/// LQR and a steady Kalman filter that move the cart with its rod hanging. The states are the
/// position and the angle, which are read, and their rates.
pub mod regulator {
    pub const STEP: f64 = 0.005;
    pub const TRANSITION: [[f64; 4]; 4] = [
        [1.0, 3.34273e-5, 0.00499773, 1.23869e-7],
        [0.0, 0.99961, 5.67913e-6, 0.00499855],
        [0.0, 0.0133673, 0.999091, 6.06798e-5],
        [0.0, -0.156008, 0.00227104, 0.999292],
    ];
    pub const DRIVE: [f64; 4] = [2.27196e-5, -5.67913e-5, 0.00908622, -0.0227104];
    pub const CORRECTION: [[f64; 2]; 4] = [
        [0.0987665, 0.000893151],
        [0.000893151, 0.130108],
        [0.931424, 0.0217624],
        [0.0231487, 1.71718],
    ];
    pub const GAINS: [f64; 4] = [9.74217, -5.6307, 4.97799, -0.271213];
    pub const TARGET_GAIN: f64 = GAINS[0];
    pub const STATE_LIMITS: [f64; 4] = [1.0, 1.0, 2.0, 4.0];
    pub const FORCE_LIMIT: f64 = 3.0;
}

/// A free body that spins about its middle axis, and so flips over.
pub mod rigid_body {
    pub const STEP: f64 = 0.01;
    pub const MOMENTS: [f64; 3] = [1.0, 2.0, 3.0];
    pub const SPIN: [f64; 3] = [0.01, 2.0, 0.01];
}

/// A square of particles and springs, pinned along its top and let go leaning.
pub mod cloth {
    pub const STEPS_IN_FRAME: usize = 4;
    pub const STEP: f64 = 1.0 / 60.0 / STEPS_IN_FRAME as f64;
    pub const SIDE: usize = 8;
    pub const PARTICLES: usize = SIDE * SIDE;
    pub const PITCH: f64 = 0.05;
    pub const MASS: f64 = 0.01;
    pub const STIFFNESS: f64 = 280.0;
    pub const DAMPING: f64 = 0.005;
    pub const LEAN: f64 = 0.5;

    /// Where a particle starts, given the sine and cosine of the lean.
    pub fn start(index: usize, (sin, cos): (f64, f64)) -> [f64; 2] {
        let [column, row] = [index % SIDE, index / SIDE].map(|count| count as f64 * PITCH);
        [column + row * sin, -row * cos]
    }

    /// The ends of every spring that can move.
    pub fn springs() -> impl Iterator<Item = [usize; 2]> {
        let across = (SIDE..PARTICLES).filter(|end| end % SIDE > 0);
        let down = (SIDE..PARTICLES).map(|end| [end - SIDE, end]);
        across.map(|end| [end - 1, end]).chain(down)
    }
}

/// A plucked string with fixed ends.
pub mod wave {
    pub const STEP: f64 = 0.01;
    pub const POINTS: usize = 32;
    pub const SPACING: f64 = 0.03;
    pub const SPEED: f64 = 2.0;
    /// In 1/s.
    pub const DAMPING: f64 = 0.5;
    pub const HEIGHT: f64 = 0.1;

    pub fn shape(place: f64) -> f64 {
        (HEIGHT - (place - 0.3).abs()).max(0.0)
    }
}
