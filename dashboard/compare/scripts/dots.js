// Thousands of dots, written straight into pixels. Without a GPU, a canvas takes ten times as long
// over as many circles.

/** @typedef {[red: number, green: number, blue: number]} Color */

const mixer = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })

/**
 * @param {string} name Any colour of CSS.
 * @returns {Color}
 */
export function colorOf(name) {
  if (!mixer) return [0, 0, 0]
  mixer.fillStyle = name
  mixer.fillRect(0, 0, 1, 1)
  const [red, green, blue] = mixer.getImageData(0, 0, 1, 1).data
  return [red, green, blue]
}

/**
 * @param {ImageData} image
 * @param {Color} paper
 */
export function wipe(image, paper) {
  const [pixel] = new Uint32Array(Uint8Array.of(...paper, 255).buffer)
  new Uint32Array(image.data.buffer).fill(pixel)
}

/**
 * A round stamp with a soft edge, for dots of one size.
 * @param {ImageData} image
 * @param {number} radius In the image's pixels, as are the places.
 * @param {number} opacity
 * @returns {(x: number, y: number, color: Color) => void}
 */
export function stampFor({ data, width, height }, radius, opacity) {
  const reach = Math.ceil(radius)
  /** @type {number[]} */
  const offsets = []
  /** @type {number[]} */
  const shares = []
  for (let down = -reach; down <= reach; down++) {
    for (let across = -reach; across <= reach; across++) {
      const covered = Math.min(1, radius + 0.5 - Math.hypot(across, down))
      if (covered < 0.1) continue
      offsets.push(4 * (down * width + across))
      shares.push(covered * opacity)
    }
  }
  return (x, y, [red, green, blue]) => {
    if (!(x >= reach && y >= reach && x < width - reach && y < height - reach)) return
    const middle = 4 * ((y | 0) * width + (x | 0))
    for (let index = 0; index < offsets.length; index++) {
      const at = middle + offsets[index]
      data[at] += shares[index] * (red - data[at])
      data[at + 1] += shares[index] * (green - data[at + 1])
      data[at + 2] += shares[index] * (blue - data[at + 2])
    }
  }
}
