// What the server sends. `server/live/messages.py` and `compare/component.py` write it.

/** @typedef {[base: string, values: number[]]} Spot Names a model. Values are in slider order. */

/**
 * @typedef {object} Score
 * @property {string} name
 * @property {string} text
 * @property {string} details
 * @property {[low: number, value: number, high: number] | null} interval
 */

/** @typedef {[word: string, x: number, y: number, count: number | null]} Point */

/**
 * @typedef {object} Frame All that a panel draws of one trained model.
 * @property {"frame"} kind
 * @property {Spot} spot
 * @property {number} edition
 * @property {string} word
 * @property {[word: string, count: number | null][]} neighbors
 * @property {number | null} typicalCount
 * @property {string} problem
 * @property {Point[]} points
 * @property {string} layout
 * @property {string} caption
 * @property {Score[]} scores
 */

/** @typedef {{name: string, text: string, isReal: boolean}} Change */

/**
 * @typedef {object} Comparison
 * @property {"comparison"} kind
 * @property {Spot[]} spots
 * @property {string} score
 * @property {string} onScores
 * @property {string} onFrequency
 * @property {string} onNeighbors
 * @property {Change[][]} changes For each model but the first.
 */

/** @typedef {{kind: "reseeded", spot: Spot, kept: string}} Reseeded */
/** @typedef {{kind: "failure", spot: Spot, reason: string}} Failure */
/** @typedef {Frame | Comparison | Reseeded | Failure} Message */

/**
 * @typedef {object} Slider
 * @property {string} name
 * @property {string} title
 * @property {string} shortTitle
 * @property {string} prefix Stands before a value in a sentence.
 * @property {string} help
 */

/** @typedef {{stops: number[], whyIgnored: string | null, isShown: boolean}} Track */

/**
 * @typedef {object} Panel
 * @property {string} letter
 * @property {string} color
 * @property {Spot} spot
 * @property {string} description
 * @property {Track[]} tracks One for each slider; none for saved vectors.
 * @property {string} meanwhile What it says while it is empty.
 * @property {boolean} isBlank Whether what it showed before must go, as when that was deleted.
 */

/** @typedef {{name: string, color: string, shape: string, words: string[]}} Group */

/**
 * @typedef {object} Scene
 * @property {string} token
 * @property {number} edition
 * @property {number} acknowledged The serial number of the last action that has been applied.
 * @property {Panel[]} panels
 * @property {Spot | null} before
 * @property {Slider[]} sliders
 * @property {string} score
 * @property {{name: string, title: string, source: string}[]} headlines
 * @property {string} aboutScores Said beside the headlines, where they leave room.
 * @property {Group[] | null} groups None where words are coloured by whose neighbours they are.
 * @property {[rank: string, radius: number][]} rings
 * @property {string} standIn What is said while there is no comparison.
 * @property {boolean} isPresenting
 * @property {Message[]} messages
 */

/**
 * @typedef {{slide: [letter: string, slider: string, value: number]}
 *   | {follow: string} | {score: string}} Action
 */

/**
 * @typedef {object} Component What Streamlit hands to a component on each run.
 * @property {[Scene | string]} data The scene for the summary, and its letter for a panel.
 * @property {ShadowRoot} parentElement
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */

export {}
