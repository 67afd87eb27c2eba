// All that the page knows: the scene, the models that have arrived, and the reader's hands.
// The summary and the panels are separate components, and meet here.

/** @import { Action, Comparison, Frame, Message, Scene, Score, Spot } from "./types.js" */

/**
 * @typedef {object} Hand A thumb that is somewhere the server does not know of yet.
 * @property {number[]} values Of all the panel's sliders.
 * @property {number | null} serial Of the action that lets go; `null` while it is held.
 */

const FIRST_REMINDER_MS = 4000

export const store = {
  /** @type {Scene | null} */
  scene: null,
  /** @type {Map<string, Frame>} By edition and spot. */
  frames: new Map(),
  /** @type {Map<string, Score[]>} By spot. They outlast an edition, so the curves do. */
  scores: new Map(),
  /** @type {Map<string, Comparison>} */
  comparisons: new Map(),
  /** @type {Map<string, string>} The share of neighbours that another seed keeps, by spot. */
  reseeded: new Map(),
  /** @type {Map<string, string>} */
  failures: new Map(),
  /** @type {Map<string, string>} Why a panel's map of all words, or its Play, is not there. */
  troubles: new Map(),
  /** @type {Map<string, Hand>} By the panel's letter. */
  hands: new Map(),
  /** @type {Map<string, number>} The slider that each panel moved last. */
  moved: new Map(),
}

/** @type {Set<() => void>} */
const listeners = new Set()
/** @type {(Action & {serial: number})[]} */
let unacknowledged = []
let serial = 0
let reminder = 0
let isDue = false
/** @type {(actions: Action[]) => void} */
let deliver = () => {}

/** @param {(Spot | string | number)[]} parts */
export const keyOf = (...parts) => parts.join("|")

/** @param {() => void} listener Called at most once for each picture that the browser paints. */
export function subscribe(listener) {
  listeners.add(listener)
  changed()
  return () => listeners.delete(listener)
}

/**
 * @param {Scene} scene
 * @param {(actions: Action[]) => void} send
 */
export function setScene(scene, send) {
  const isNewServer = scene.token !== store.scene?.token
  store.scene = scene
  deliver = send
  for (const [key, frame] of store.frames) {
    if (isNewServer || frame.edition < scene.edition) store.frames.delete(key)
  }
  serial = Math.max(serial, scene.acknowledged)
  unacknowledged = unacknowledged.filter((action) => action.serial > scene.acknowledged)
  for (const [letter, hand] of store.hands) {
    if (hand.serial !== null && hand.serial <= scene.acknowledged) store.hands.delete(letter)
  }
  if (isNewServer) remind(FIRST_REMINDER_MS) // It has not heard what was done while it was away.
  scene.messages.forEach(receive)
  changed()
}

/** @param {Message} message */
export function receive(message) {
  if (message.kind === "frame") {
    store.frames.set(keyOf(message.edition, message.spot), message)
    const known = store.scores.get(keyOf(message.spot)) ?? []
    // A panel's own frame comes once without its analogies, which a track may have brought.
    if (message.scores.length >= known.length) store.scores.set(keyOf(message.spot), message.scores)
  } else if (message.kind === "comparison") {
    store.comparisons.set(keyOf(message.score, ...message.spots), message)
  } else if (message.kind === "trouble") {
    store.troubles.set(keyOf(message.spot, message.part), message.reason)
  } else if (message.kind === "reseeded") store.reseeded.set(keyOf(message.spot), message.kept)
  else store.failures.set(keyOf(message.spot), message.reason)
  changed()
}

/**
 * An action is sent again until it is acknowledged, since a run that is overtaken may drop it.
 * @param {Action} action
 */
export function act(action) {
  unacknowledged.push({ ...action, serial: ++serial })
  remind(FIRST_REMINDER_MS)
  return serial
}

/** @param {number} patience Milliseconds until the next time. */
function remind(patience) {
  clearTimeout(reminder)
  if (!unacknowledged.length || !listeners.size) return
  deliver([...unacknowledged])
  reminder = setTimeout(remind, patience, 2 * patience)
}

export function changed() {
  if (isDue) return
  isDue = true
  requestAnimationFrame(() => {
    isDue = false
    for (const listener of listeners) listener()
  })
}
