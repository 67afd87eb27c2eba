// Thousands of dots, written straight into pixels. Without a GPU, that is far quicker than having
// a canvas fill as many circles.

const mixer = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
/** @type {Map<string, number>} */
const pixels = new Map()

const EVERY_OTHER_BYTE = 0xff00ff

/**
 * A colour of CSS, as the four bytes of a pixel.
 * @param {string} name
 */
export function colorOf(name) {
  if (mixer && !pixels.has(name)) {
    mixer.fillStyle = name
    mixer.fillRect(0, 0, 1, 1)
    pixels.set(name, new Int32Array(mixer.getImageData(0, 0, 1, 1).data.buffer)[0])
  }
  return pixels.get(name) ?? 0
}

/**
 * @param {ImageData} image
 * @param {number} paper
 */
export const wipe = (image, paper) => new Int32Array(image.data.buffer).fill(paper)

/**
 * Round dots with a soft edge. The first lies on top.
 * @param {ImageData} image
 * @param {{places: number[], seen: Float32Array, classes?: Uint8Array, colors: number[]}} dots
 * @param {{ratio: number, radius: number, opacity: number}} look
 */
export function stamp({ data, width, height }, { places, seen, classes, colors }, look) {
  const { reach, offsets, shares } = stencil(look.ratio * look.radius, look.opacity, width)
  const image = new Int32Array(data.buffer)
  for (let turn = places.length - 1; turn >= 0; turn--) {
    const place = places[turn]
    const x = (look.ratio * seen[2 * place]) | 0
    const y = (look.ratio * seen[2 * place + 1]) | 0
    if (x < reach || y < reach || x >= width - reach || y >= height - reach) continue
    const color = colors[classes ? classes[place] : 0]
    for (let index = 0; index < offsets.length; index++) {
      const at = y * width + x + offsets[index]
      image[at] =
        mixed(image[at], color, shares[index]) |
        (mixed(image[at] >> 8, color >> 8, shares[index]) << 8)
    }
  }
}

/**
 * Mixes two of a pixel's four bytes at once.
 * @param {number} below
 * @param {number} above
 * @param {number} share Out of 256.
 */
function mixed(below, above, share) {
  const sum =
    Math.imul(below & EVERY_OTHER_BYTE, 256 - share) + Math.imul(above & EVERY_OTHER_BYTE, share)
  return (sum >> 8) & EVERY_OTHER_BYTE
}

/**
 * The pixels that a dot covers, from its middle, and how much of each.
 * @param {number} radius
 * @param {number} opacity
 * @param {number} width The image's.
 */
function stencil(radius, opacity, width) {
  const reach = Math.ceil(radius)
  const [offsets, shares] = [[0], [256 * opacity]]
  for (let down = -reach; down <= reach; down++) {
    for (let across = -reach; across <= reach; across++) {
      const covered = Math.min(1, radius + 0.5 - Math.hypot(across, down))
      if (covered < 0.1 || !(across || down)) continue
      offsets.push(down * width + across)
      shares.push(256 * covered * opacity)
    }
  }
  return { reach, offsets: Int32Array.from(offsets), shares: Int32Array.from(shares) }
}
