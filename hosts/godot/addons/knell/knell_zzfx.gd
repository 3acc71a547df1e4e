@tool
class_name KnellZzfx
extends AudioStream
## A sound made from ZzFX's parameters, each of which is also a property, such as [code]frequency[/code]. It plays in a
## [KnellPlayer3D], and in Godot's own players too.

static var _table: Dictionary = KnellSoundData.zzfx_table()

## The whole sound, as the ZzFX designer writes it. A line that cannot be read is refused with a warning.
@export var line := "zzfx(...[])":
	set(value):
		var error := KnellSoundData.zzfx_error(value)
		if error:
			push_warning("knell: " + error)
		elif value != line:
			line = value
			_wav = null
			emit_changed()

var _wav: AudioStreamWAV


## The names that [method from_preset] takes.
static func get_presets() -> PackedStringArray:
	var names: Array = _table["presets"]
	return PackedStringArray(names)


## A new sound of a kind, such as [code]laser[/code]. The same seed gives the same sound.
static func from_preset(preset: String, sound_seed := randi()) -> KnellZzfx:
	var made := KnellZzfx.new()
	var preset_line := KnellSoundData.zzfx_preset(preset, sound_seed)
	if preset_line:
		made.line = preset_line
	else:
		push_warning('knell: there is no preset called "%s"; use %s' % [preset, ", ".join(get_presets())])
	return made


## Its samples, without the randomness of each play.
func to_wav() -> AudioStreamWAV:
	if not _wav:
		var pcm: Dictionary = KnellSoundData.zzfx_pcm(line)
		if pcm["error"]:
			push_warning("knell: %s" % pcm["error"])
		_wav = AudioStreamWAV.new()
		_wav.format = AudioStreamWAV.FORMAT_16_BITS
		_wav.mix_rate = pcm["rate"]
		_wav.data = pcm["data"]
	return _wav


func _instantiate_playback() -> AudioStreamPlayback:
	return to_wav().instantiate_playback()


func _get_length() -> float:
	return to_wav().get_length()


func _is_monophonic() -> bool:
	return false


static func _index_of(property: StringName) -> int:
	var rows: Array = _table["parameters"]
	return rows.find_custom(func(row: Dictionary) -> bool: return row["name"] == property)


func _get(property: StringName) -> Variant:
	var index := _index_of(property)
	if index < 0:
		return null
	return KnellSoundData.zzfx_get(line, index)


func _set(property: StringName, value: Variant) -> bool:
	var index := _index_of(property)
	if index >= 0:
		var number: float = value
		line = KnellSoundData.zzfx_set(line, index, number)
	return index >= 0


func _property_can_revert(property: StringName) -> bool:
	return _index_of(property) >= 0


func _property_get_revert(property: StringName) -> Variant:
	return _table["parameters"][_index_of(property)]["default"] if _index_of(property) >= 0 else null


# Only the line is stored.
func _get_property_list() -> Array[Dictionary]:
	var list: Array[Dictionary] = []
	var groups: Array = _table["groups"]
	var shapes: Array = _table["shapes"]
	var rows: Array = _table["parameters"]
	rows = rows.duplicate()
	rows.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return [a["group"], a["row"]] < [b["group"], b["row"]])
	for row: Dictionary in rows:
		if row["row"] == 0:
			list.append({"name": groups[row["group"]], "type": TYPE_NIL, "usage": PROPERTY_USAGE_GROUP})
		var hint := "%s,%s,0.001,or_greater,or_less" % [row["low"], row["high"]]
		# Godot's logarithmic slider has no room for values under 1.
		hint += "" if row["is_linear"] or row["low"] < 0.0 or row["high"] < 100.0 else ",exp"
		hint += ",suffix:%s" % row["unit"] if row["unit"] else ""
		var property := {"name": row["name"], "type": TYPE_FLOAT, "hint": PROPERTY_HINT_RANGE, "hint_string": hint}
		if row["name"] == "shape":
			var choices := ",".join(PackedStringArray(shapes))
			property.merge({"type": TYPE_INT, "hint": PROPERTY_HINT_ENUM, "hint_string": choices}, true)
		list.append(property.merged({"usage": PROPERTY_USAGE_EDITOR}))
	return list
