const STEPS = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity }

function line(tag, texts, numeric) {
  const row = document.createElement("tr")
  texts.forEach((text, column) => {
    const cell = row.appendChild(document.createElement(tag))
    cell.textContent = text
    cell.className = numeric[column] ? "number" : text.includes(" ") ? "phrase" : ""
  })
  return row
}

// One row at a time is a stop for Tab, so a long table is passed with one key.
function makeStop(body, index) {
  for (const row of body.rows) row.tabIndex = row.sectionRowIndex === index ? 0 : -1
}

export default function ({ data, parentElement, setTriggerValue }) {
  const frame = parentElement.querySelector(".frame")
  const body = frame.querySelector("tbody")
  const pick = (event) => {
    const row = event.target.closest("tr")
    if (row) setTriggerValue("picked", row.sectionRowIndex)
  }
  body.onclick = pick
  body.onkeydown = (event) => {
    if (event.key === "Enter" || event.key === " ") pick(event)
    else if (event.key in STEPS) {
      const wanted = event.target.sectionRowIndex + STEPS[event.key]
      const index = Math.max(0, Math.min(body.rows.length - 1, wanted))
      makeStop(body, index)
      body.rows[index].focus()
    } else return
    event.preventDefault()
  }

  const content = JSON.stringify(data)
  if (frame.content === content) return
  frame.content = content
  const hadFocus = body.contains(parentElement.activeElement)
  frame.style.maxHeight = data.height ? `${data.height}px` : ""
  frame.querySelector("thead").replaceChildren(line("th", data.columns, data.numeric))
  body.replaceChildren(...data.rows.map((texts) => line("td", texts, data.numeric)))
  frame.scrollTop = 0
  makeStop(body, 0)
  if (hadFocus) body.rows[0]?.focus({ preventScroll: true })
}
