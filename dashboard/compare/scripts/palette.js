// How each word of a map is drawn: by its group, or by whose neighbour it is.

/** @import { Frame, Scene } from "./types.js" */

const NOBODYS = "#8a8f98"

/**
 * @param {Scene} scene
 * @param {string} followed
 * @param {{color: string, frame: Frame | undefined}[]} holders The models that are compared.
 * @returns {import("./map.js").Palette}
 */
export function paletteFor(scene, followed, holders) {
  const groups = new Map(scene.groups?.flatMap((group) => group.words.map((word) => [word, group])))
  return (word) => {
    const emphasis = word === followed ? "followed" : "plain"
    const group = groups.get(word)
    if (group) return { color: group.color, shape: group.shape, emphasis }
    if (word === followed) return { color: "currentColor", shape: "star", emphasis }
    const near = holders.filter(({ frame }) => frame?.neighbors.some(([each]) => each === word))
    if (!near.length) return { color: NOBODYS, shape: "circle", emphasis: "faint" }
    return { color: near[1] ? "currentColor" : near[0].color, shape: "circle", emphasis }
  }
}

export const EARLIER = NOBODYS
