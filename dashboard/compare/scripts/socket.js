// The socket over which tracks arrive. A hidden tab closes it, and the server then rests.

/** @import { AtlasMessage, Course, Message, Still } from "./types.js" */
import { receiveAtlas } from "./layouts.js"
import { receivePlay } from "./reels.js"
import { receive } from "./store.js"

/** @typedef {[panel: number, slider: string, thumb: number | null]} Focus */

const RETRY_MS = 2000

/** @type {WebSocket | null} */
let socket = null
/** @type {string | null} */
let token = null
/** @type {Focus | null} */
let focus = null

/** @param {string | null} wanted The tab's token, or `null` to hang up. */
export function connect(wanted) {
  if (wanted === token) return
  token = wanted
  focus = null
  reopen()
}

/**
 * Have this slider's track filled first, starting at the thumb if that is being held.
 * @param {Focus} latest
 */
export function lookAt(latest) {
  if (String(latest) === String(focus)) return
  focus = latest
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(focus))
}

/** @param {Message | AtlasMessage | Course | Still} message */
function deliver(message) {
  switch (message.kind) {
    case "atlas":
    case "layout":
    case "shift":
    case "coloring":
      return receiveAtlas(message)
    case "course":
    case "still":
      return receivePlay(message)
    default:
      return receive(message)
  }
}

function reopen() {
  socket?.close()
  socket = null
  if (token === null || document.hidden) return
  const own = new WebSocket(`${location.origin.replace("http", "ws")}/live/tracks/${token}`)
  own.onopen = () => focus && own.send(JSON.stringify(focus))
  own.onmessage = (event) => socket === own && deliver(JSON.parse(event.data))
  own.onclose = () => setTimeout(() => socket === own && reopen(), RETRY_MS)
  socket = own
}

document.addEventListener("visibilitychange", reopen)
