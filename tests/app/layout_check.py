"""Finds clipped, cut-short and overlapping text, and controls that are hidden or unexplained."""

import itertools


def faults(robot):
    ui = robot.shell.ui
    screen, found, boxes = robot.surface.get_rect(), [], []
    for text, place, clip in ui.canvas.written:
        # A line's box has empty room above and below its letters.
        ink = place.inflate(-2, -min(place.height * 0.45, 9 * ui.canvas.scale))
        if not text.strip() or not ink.colliderect(clip):
            continue
        if ink.left < clip.left or ink.right > clip.right or not screen.contains(ink.clip(clip)):
            found.append(f"clipped: {text!r}")
        if text in ui.canvas.shortened:
            found.append(f"cut short: {text!r}")
        boxes.append((text, ink.clip(clip)))
    pairs = itertools.combinations(boxes, 2)
    found += [f"overlap: {a!r} and {b!r}" for (a, p), (b, q) in pairs if p.colliderect(q)]
    for name, (rect, tip) in ui.controls.items():
        if not tip:
            found.append(f"no tooltip: {name}")
        if rect.left < 0 or rect.right > ui.canvas.rect.right or rect.width < 8:
            found.append(f"off the screen: {name}")
    return found
