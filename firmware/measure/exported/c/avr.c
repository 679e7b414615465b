/* Counts an ATmega328P's cycles in exported code, and in the same equations as one would write them in
   `float`. It prints each case's mean, in the order of `AVR_CASES` in xtask. */

#include "chip.h"

#include <math.h>

#include "euler_fixed.h"
#include "pid_fixed.h"
#include "rk4_fixed.h"
#include "text_pid.h"
#include "verlet_fixed.h"

#define CALLS 2000
#define STEP 0.001f

static euler_fixed_plant_t euler;
static verlet_fixed_plant_t verlet;
static rk4_fixed_plant_t rk4;
static pid_fixed_controller_t pid;
static text_pid_controller_t text_pid;

static float angle, velocity, half_kick;
static float target, measured, lag, integral, torque;

static void nothing(void) {}
static void euler_exported(void) { euler_fixed_plant_step(&euler); }
static void verlet_exported(void) { verlet_fixed_plant_step(&verlet); }
static void rk4_exported(void) { rk4_fixed_plant_step(&rk4); }
static void pid_exported(void) { pid_fixed_controller_update(&pid); }
static void text_pid_exported(void) { text_pid_controller_update(&text_pid); }

/* The standard pendulum's change of velocity in a step. avr-libc's `sinf` is written in assembly. */
static float kick(float x, float v) { return -39.24f * STEP * sinf(x) - 0.1f * STEP * v; }

static void euler_float(void) {
    velocity += kick(angle, velocity);
    angle += STEP * velocity;
}

static void verlet_float(void) {
    const float impulse = kick(angle + 0.5f * STEP * velocity, velocity + half_kick);
    half_kick = 0.5f * impulse;
    angle += STEP * (velocity + half_kick);
    velocity += impulse;
}

static void rk4_float(void) {
    const float k1 = kick(angle, velocity), v2 = velocity + 0.5f * k1;
    const float k2 = kick(angle + 0.5f * STEP * velocity, v2), v3 = velocity + 0.5f * k2;
    const float k3 = kick(angle + 0.5f * STEP * v2, v3);
    const float k4 = kick(angle + STEP * v3, velocity + k3), three = k1 + k2 + k3;
    angle += STEP * (velocity + three * (1.0f / 6));
    velocity += (three + k2 + k3 + k4) * (1.0f / 6);
}

/* kp = 2, ki = 5 and kd = 0.1, with a limit of 1 and anti-windup. The filter's time is in s. */
static inline __attribute__((always_inline)) void control(float filter) {
    const float error = target - measured, change = measured - lag, grown = integral + 5 * STEP * error;
    const float wanted = 2 * error - 0.1f / (filter + STEP) * change + grown;
    lag = filter > 0 ? measured - filter / (filter + STEP) * change : measured;
    torque = wanted > 1 ? 1 : wanted < -1 ? -1 : wanted;
    if (torque == wanted || (wanted < 0) != (error < 0)) integral = grown;
}

static void pid_float(void) { control(0.004f); }
static void text_pid_float(void) { control(0); }

/* As in the benchmark of the library. */
static void set_inputs(uint16_t call) {
    const float time = call * STEP;
    target = 0.2f * sinf(floorf(time));
    measured = 0.6f * sinf(3 * time);
    pid.i0 = lroundf(target / PID_FIXED_CONTROLLER_I0_UNIT);
    pid.i1 = lroundf(measured / PID_FIXED_CONTROLLER_I1_UNIT);
    text_pid.target = lroundf(target / TEXT_PID_CONTROLLER_TARGET_UNIT);
    text_pid.measured = lroundf(measured / TEXT_PID_CONTROLLER_MEASURED_UNIT);
}

static uint32_t cycles(void (*volatile work)(void), uint8_t has_inputs) {
    uint32_t total = 0;
    angle = 2, velocity = 0, half_kick = 0;
    for (uint16_t call = 0; call < CALLS; ++call) {
        if (has_inputs) set_inputs(call);
        TCNT1 = 0;
        work();
        total += TCNT1;
    }
    return (total + CALLS / 2) / CALLS;
}

static void run(void) {
    TCCR1B = 1 << CS10;
    euler_fixed_plant_init(&euler);
    verlet_fixed_plant_init(&verlet);
    rk4_fixed_plant_init(&rk4);
    pid_fixed_controller_init(&pid);
    text_pid_controller_init(&text_pid);
    const uint32_t overhead = cycles(nothing, 0);
    /* Each pair must end in the same place, or it prints 0 and no count. */
#define PAIR(exported, plain, has_inputs, ours, theirs)                                        \
    do {                                                                                       \
        const uint32_t first = cycles(exported, has_inputs), second = cycles(plain, has_inputs); \
        const uint8_t agree = fabsf((ours) - (theirs)) < 1e-3f;                                \
        print(agree ? first - overhead : 0);                                                   \
        print(second - overhead);                                                              \
        lag = 0, integral = 0;                                                                 \
    } while (0)
    PAIR(euler_exported, euler_float, 0, euler.i0 * EULER_FIXED_PLANT_I0_UNIT, angle);
    PAIR(verlet_exported, verlet_float, 0, verlet.i0 * VERLET_FIXED_PLANT_I0_UNIT, angle);
    PAIR(rk4_exported, rk4_float, 0, rk4.i0 * RK4_FIXED_PLANT_I0_UNIT, angle);
    PAIR(pid_exported, pid_float, 1, pid.i2 * PID_FIXED_CONTROLLER_I2_UNIT, torque);
    PAIR(text_pid_exported, text_pid_float, 1, text_pid.torque * TEXT_PID_CONTROLLER_TORQUE_UNIT, torque);
}
