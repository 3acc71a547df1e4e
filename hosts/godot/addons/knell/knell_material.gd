@tool
class_name KnellMaterial
extends PhysicsMaterial
## What a body is made of, to knell. Give it as a body's physics material, or as the metadata
## [code]knell_material[/code] of any node or visual material.

## The material that it starts from: a built-in one, or one from the world's mix.
@export var base := "stone"
## The amplitude that passes through 0.3 m of it. Below 0 keeps the base's.
@export_range(-0.01, 1, 0.001) var transmission := -0.01
## The share of energy lost in each reflection. Below 0 keeps the base's.
@export_range(-0.01, 1, 0.01) var absorption := -0.01
## A sound file, audio file or ZzFX line to play in place of its synthesised impacts.
@export var impact := ""
## Likewise for footsteps on it.
@export var footstep := ""


func _validate_property(property: Dictionary) -> void:
	if property["name"] == "base":
		var names: Array = KnellEngine.material_names()
		property["hint"] = PROPERTY_HINT_ENUM_SUGGESTION
		property["hint_string"] = ",".join(PackedStringArray(names))


# As in a mix file.
func _keys() -> Dictionary:
	var keys := {"base": base, "caption": base.capitalize()}
	for key: String in ["transmission", "absorption"]:
		if get(key) >= 0.0:
			keys[key] = get(key)
	for key: String in ["impact", "footstep"]:
		if get(key):
			keys[key] = get(key)
	return keys
