class_name KnellOverlay
extends Control
## Shows sound to players who cannot hear it: a mark on a ring in each sound's direction, and captions.

## Whose sounds it shows in a split screen: the listening viewports count from 0, as they entered the tree.
@export_range(0, 3) var listener := 0
@export var visualizer := true
@export var captions := true
## The ring's diameter, as a share of the shorter side.
@export_range(0.2, 0.9, 0.05) var ring_size := 0.5
@export_range(0.5, 3, 0.1) var mark_size := 1.0
@export_range(0.1, 1, 0.05) var opacity := 0.9
## A sound below this level at the listener gets no mark or caption.
@export_range(-90, -10, 2, "suffix:dB") var quietest_db := -60.0
## How long a mark outlasts its sound.
@export_range(0.1, 5, 0.1, "suffix:s") var linger := 0.8
## On a screen 1080 pixels high.
@export_range(16, 96, 2, "suffix:px") var caption_size := 36.0

var _shapes := []
var _texts := []


## The captions that are showing, top first.
func get_captions() -> PackedStringArray:
	return PackedStringArray(_texts.map(func(text: Array) -> String: return text[0]))


## The surroundings in a sentence or two, to hand to a screen reader.
func describe() -> String:
	var world := KnellWorld3D.of(self)
	return world._engine.describe_surroundings(listener) if world else ""


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE


func _process(_delta: float) -> void:
	var world := KnellWorld3D.of(self)
	var list: Array = [[], []]
	if world:
		world._engine.set_access(listener, self)
		list = world._engine.draw(listener, _area().size)
	if list != [_shapes, _texts]:
		_shapes = list[0]
		_texts = list[1]
		queue_redraw()


# It fills its parent, unless it is anchored to a part of that.
func _area() -> Rect2:
	var is_anchored := anchor_left != anchor_right or anchor_top != anchor_bottom
	if is_anchored or get_parent() is Container:
		return Rect2(Vector2.ZERO, size)
	return Rect2(-position, get_parent_area_size())


func _draw() -> void:
	draw_set_transform(_area().position)
	for shape: Array in _shapes:
		var corners: Array = shape[0]
		var colour: int = shape[1]
		var stroke: float = shape[2]
		var points := PackedVector2Array(corners)
		if stroke == 0.0:
			draw_colored_polygon(points, Color.hex(colour))
		else:
			draw_polyline(points + points.slice(0, 1 if shape[3] else 0), Color.hex(colour), stroke, true)
	var font := get_theme_default_font()
	for text: Array in _texts:
		var line: String = text[0]
		var centre: Vector2 = text[1]
		var pixels: int = text[2]
		var colour: int = text[3]
		var backing: int = text[4]
		var box: Vector2 = text[5]
		var width := font.get_string_size(line, HORIZONTAL_ALIGNMENT_LEFT, -1, pixels).x
		box.x += width
		draw_rect(Rect2(centre - box / 2, box), Color.hex(backing))
		var baseline := centre + Vector2(-width, font.get_ascent(pixels) - font.get_descent(pixels)) / 2
		draw_string(font, baseline, line, HORIZONTAL_ALIGNMENT_LEFT, -1, pixels, Color.hex(colour))
