// The Math tree of document.py, as Typst's own mathematics.
#import "listings.typ": typewriter

// Typst slants and spaces a symbol, but not a string.
#let signs(source) = [] + source.clusters().map(sign => [#symbol(sign)]).join()
#let tab = $&$.body
#let styles = (
  display: math.display, inline: math.inline, script: math.script, struck: math.cancel,
  boxed: body => box(stroke: 0.5pt, inset: (x: 3pt), outset: (y: 3pt), math.equation(math.display(body))),
  bold: body => math.bold(math.upright(body)), italic: math.italic, upright: math.upright,
)
#let styled(node, body) = styles.at(node.at("style", default: ""), default: it => it)(body)

#let attached(node, parts) = {
  let (tag, base) = (node.tag, parts.first())
  if "under" in tag or "over" in tag {
    base = math.limits(base, inline: node.at("style", default: "") != "movable")
  } else {
    base = math.scripts(base)
  }
  let above = if tag not in ("msub", "munder") { parts.last() }
  let primes = node.children.last().at("text", default: "")
  if above != none and primes != "" and primes.clusters().all(sign => sign == "′") {
    return math.attach(base, tr: math.primes(primes.clusters().len()), b: if parts.len() > 2 { parts.at(1) })
  }
  math.attach(base, t: above, b: if tag not in ("msup", "mover") { parts.at(1) })
}

#let accented(mark, under, body) = {
  if mark == "⏞" { math.overbrace(body) }
  else if mark == "⏟" { math.underbrace(body) }
  else if mark == "\u{2015}" { if under { math.underline(body) } else { math.overline(body) } }
  else if under { math.attach(math.limits(body), b: signs(mark)) }
  else { math.accent(body, mark) }
}

// Typst's own matrices have no frame.
#let ruled-array(node, rows) = grid(
  columns: calc.max(..rows.map(array.len)),
  inset: 0.45em,
  ..for (y, row) in node.children.enumerate() {
    for (x, cell) in row.children.enumerate() {
      let rule(side) = if side in cell.at("text", default: "") { 0.5pt }
      let side = (left: left, right: right).at(cell.at("style", default: ""), default: center)
      let stroke = (top: rule("over"), bottom: rule("under"), left: rule("before"), right: rule("after"))
      (grid.cell(x: x, y: y, align: side + horizon, stroke: stroke, math.equation(rows.at(y).at(x))),)
    }
  },
)

// `rows` holds the cells' contents. A tab before a cell sets it left, and one after it, right.
#let matrix(node, rows) = {
  if rows == () { return [] }
  if node.children.any(row => row.children.any(cell => "text" in cell)) { return ruled-array(node, rows) }
  let kind = node.at("style", default: "")
  math.mat(
    delim: none,
    column-gap: if kind == "aligned" { 0pt } else { 0.9em },
    row-gap: if kind == "" { 0.3em } else { 0.55em },
    ..node.children.zip(rows).map(((row, bodies)) => row.children.zip(bodies).enumerate().map(((x, (cell, body))) => {
      let side = cell.at("style", default: "")
      if kind == "aligned" and side == "right" and x > 0 { body = h(2em) + body }
      if kind != "" { body = math.display(body) }
      if side == "left" { tab + body } else if side == "right" { body + tab } else { body }
    })),
  )
}

#let drawn(node, accents) = {
  let (tag, source, style) = (node.tag, node.at("text", default: ""), node.at("style", default: ""))
  let parts = ()
  for child in node.at("children", default: ()) { parts.push(drawn(child, accents)) }
  if tag == "mtr" { parts }
  else if tag == "mtable" { matrix(node, parts) }
  else if tag == "mi" { if source == "" { math.class("normal", box()) } else { styled(node, signs(source)) } }
  else if tag == "mn" { if source == "," { math.class("normal", signs(source)) } else { [#source] } }
  else if tag == "mtext" { if style == "code" { math.mono(source) } else { styled(node, [#source]) } }
  else if tag == "op" { math.op(source, limits: style == "limits") }
  else if tag == "mspace" { h(node.at("em", default: 0) * 1em) }
  else if tag == "mo" {
    if source == "mod" { math.class("binary", math.upright(signs(source))) }
    else if "em" in node { math.stretch(signs(source), size: node.em * 1em) }
    else if style == "stretchy" { math.mid(signs(source)) }
    else if source in ("|", "‖") { math.class("normal", signs(source)) }
    else { signs(source) }
  }
  else if tag == "binomial" { math.binom(..parts) }
  else if tag == "fenced" {
    let (opening, closing) = (0, 2).map(n => node.children.at(n).at("text", default: ""))
    let fence(class, sign) = math.class(class, if sign == "" { box() } else { signs(sign) })
    math.lr(fence("opening", opening) + parts.at(1) + fence("closing", closing))
  }
  else if tag == "mfrac" {
    if style == "bare" { math.vec(delim: none, gap: 0.3em, ..parts) } else { math.frac(..parts) }
  }
  else if tag == "msqrt" { math.sqrt(..parts) }
  else if tag == "mroot" { math.root(..parts.rev()) }
  else if tag == "mphantom" { hide(parts.first()) }
  else if tag == "accent" { accented(accents.at(source), style == "under", parts.first()) }
  else if tag == "mstyle" {
    let body = styled(node, parts.first())
    if "colour" in node { text(fill: rgb(node.colour), body) } else { body }
  }
  else if tag in ("mrow", "mtd") { [] + parts.join() }
  else { attached(node, parts) }
}

#let formula(node, accents) = {
  let body = drawn(node.root, accents)
  if not node.display { return math.equation(body) }
  // One that is wider than the page is made to fit.
  block(width: 100%, above: 1.1em, below: 1.1em, layout(room => {
    let equation = math.equation(block: true, body)
    let width = measure(equation).width
    if width <= room.width { equation } else { scale(room.width / width * 100%, reflow: true, box(width: width, equation)) }
  }))
}
