// What the server sends. `server/live/*messages.py` and `compare/component.py` write it.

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
 * @property {[word: string, place: number, isOther: boolean][]} hosts On the map of all words.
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
 * @property {boolean} isOneText
 * @property {Change[][]} changes For each model but the first.
 */

/** @typedef {{kind: "reseeded", spot: Spot, kept: string}} Reseeded */
/** @typedef {{kind: "failure", spot: Spot, reason: string}} Failure */
/** @typedef {{kind: "trouble", spot: Spot, part: string, reason: string}} Trouble */
/** @typedef {Frame | Comparison | Reseeded | Failure | Trouble} Message */

/** @typedef {{atlas: string, title: string, names: string[], classes: string}} Classes */

/**
 * @typedef {{kind: "atlas", key: string, words: string[]}
 *   | {kind: "layout", atlas: string, key: string, spot: Spot, role: string | number,
 *      points: string, caption: string}
 *   | Classes & {kind: "coloring", name: string}
 *   | Classes & {kind: "shift", layouts: string[], move: number, text: string}} AtlasMessage
 */

/**
 * @typedef {object} Course The stops of Play.
 * @property {"course"} kind
 * @property {Spot} spot
 * @property {string} unit
 * @property {string[]} stops
 * @property {string} lossTitle
 * @property {string} aboutLoss
 * @property {string} note
 */

/**
 * @typedef {object} Still One of them.
 * @property {"still"} kind
 * @property {number} place
 * @property {Frame} frame
 * @property {Score | null} loss
 * @property {Score} score
 * @property {string} asked The score that was picked.
 * @property {boolean} isScored Otherwise `score` is the share of the final neighbours.
 */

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
 * @property {string} whyNoPlay
 * @property {boolean} isPlaying
 * @property {boolean} isBlank Whether what it showed before must go, as when that was deleted.
 */

/**
 * @typedef {object} AllWords
 * @property {string} key
 * @property {string} source Of the first panel. The view is kept for as long as that is.
 * @property {string} coloring
 * @property {string[]} colors
 * @property {number} selected How many words the page has as selected.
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
 * @property {AllWords | null} atlas
 * @property {[rank: string, radius: number][]} rings
 * @property {string} standIn What is said while there is no comparison.
 * @property {boolean} isPresenting
 * @property {Message[]} messages
 */

/**
 * @typedef {{slide: [letter: string, slider: string, value: number]}
 *   | {follow: string} | {score: string} | {play: [letter: string, isOn: boolean]}
 *   | {select: [atlas: string, places: number[]]}} Action
 */

/**
 * @typedef {object} Component What Streamlit hands to a component on each run.
 * @property {[Scene | string]} data The scene for the summary, a panel's letter, or "legend".
 * @property {ShadowRoot} parentElement
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */

export {}
