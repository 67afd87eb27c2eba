// How each word of a map is drawn: by its group, or by whose neighbour it is.

/** @import { Frame, Scene } from "./types.js" */

export const NOBODYS = "#8a8f98"

/**
 * @param {Scene} scene
 * @param {string} followed
 * @param {{name: string, color: string, frame: Frame | undefined}[]} holders The models that are compared.
 * @returns {import("./map.js").Palette}
 */
export function paletteFor(scene, followed, holders) {
  const groups = new Map(scene.groups?.flatMap((group) => group.words.map((word) => [word, group])))
  return (word) => {
    const emphasis = word === followed ? "followed" : "plain"
    const group = groups.get(word)
    if (group) return { color: group.color, shape: group.shape, meaning: group.name, emphasis }
    if (word === followed) {
      return { color: "currentColor", shape: "star", meaning: "the followed word", emphasis }
    }
    const near = holders.filter(({ frame }) => frame?.neighbors.some(([each]) => each === word))
    if (!near.length) {
      return { color: NOBODYS, shape: "circle", meaning: "further off", emphasis: "faint" }
    }
    const color = near[1] ? "currentColor" : near[0].color
    const whose = near[1] ? `in ${holders.length > 2 ? "several" : "both"}` : near[0].name
    return { color, shape: "circle", meaning: `nearest ten ${whose}`, emphasis }
  }
}
