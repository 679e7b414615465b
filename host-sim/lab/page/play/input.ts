// The hands on a stage: a mouse or a finger, the keyboard, and a gamepad.

import type { Stage } from '../draw/stage.ts';
import type { Place } from '../engine/protocol.ts';

/** In pixels. A moving mass is hard to hit. */
const REACH = 90;
const PUSH_EVERY_MS = 180;
const ARROWS: Record<string, Place> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** The buttons of the standard layout's cross. */
const CROSS: Record<number, Place> = { 12: [0, 1], 13: [0, -1], 14: [-1, 0], 15: [1, 0] };

export interface Controls {
  toggle(): void;
  step(): void;
  restart(): void;
  push?(direction: Place): void;
}

export function listenForDrags(
  stage: Stage,
  hold: (mass: number, place: Place) => void,
  release: (mass: number) => void,
): void {
  const { canvas } = stage;
  const at = (event: PointerEvent): Place => stage.pointer(event);
  const letGo = (): void => {
    if (stage.held !== undefined) release(stage.held);
    stage.held = undefined;
  };
  canvas.onpointerdown = (event) => {
    letGo();
    stage.held = stage.massNear(at(event), REACH);
    if (stage.held !== undefined) canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove?.(event);
  };
  canvas.onpointermove = (event) => {
    const isNear = stage.massNear(at(event), REACH) !== undefined;
    canvas.style.cursor = stage.held !== undefined ? 'grabbing' : isNear ? 'grab' : '';
    if (stage.held !== undefined) hold(stage.held, stage.placeAt(at(event)));
  };
  canvas.onpointerup = canvas.onpointercancel = letGo;
  // A finger that has taken hold of nothing scrolls the page.
  canvas.addEventListener('touchstart', (event) => stage.held !== undefined && event.preventDefault(), {
    passive: false,
  });
}

/** Obeys a key, unless it is meant for the control that has the focus. */
export function press(event: KeyboardEvent, controls: Controls): void {
  const target = event.target as Element;
  const isTaken = target.closest('input, select, dialog, [contenteditable], .maths, pre');
  if (isTaken || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const direction = ARROWS[event.key];
  // Up and down scroll the page, unless the stage has the focus.
  if (direction && controls.push && (direction[0] !== 0 || target.matches('canvas'))) controls.push(direction);
  else if (event.key === ' ' && !target.closest('button, summary, a')) controls.toggle();
  else if (event.key === '.') controls.step();
  else if (event.key === 'r') controls.restart();
  else return;
  event.preventDefault();
}

let lastPush = 0;
let wasPressed = false;

/** A stick or the cross pushes, and the first button pauses. A gamepad has no events, so call it every frame. */
export function pollGamepads(now: number, controls: Controls): void {
  const pads = 'getGamepads' in navigator ? navigator.getGamepads().filter((it) => it !== null) : [];
  const isPressed = pads.some((pad) => pad.buttons[0]?.pressed);
  if (isPressed && !wasPressed) controls.toggle();
  wasPressed = isPressed;
  for (const { axes, buttons } of pads) {
    const [x = 0, y = 0] = axes;
    const tilt = Math.hypot(x, y);
    const direction: Place | undefined =
      tilt > 0.5 ? [x / tilt, -y / tilt] : CROSS[buttons.findLastIndex((it) => it.pressed)];
    if (!direction || now - lastPush < PUSH_EVERY_MS) continue;
    lastPush = now;
    controls.push?.(direction);
  }
}
