@tool
extends VBoxContainer
# Above a KnellZzfx's sliders: its waveform, and the buttons that play it or make a new one.

var _sound: KnellZzfx
var _player := AudioStreamPlayer.new()
var _wave := Control.new()
var _error := Label.new()


func _init(sound: KnellZzfx) -> void:
	_sound = sound
	sound.changed.connect(_wave.queue_redraw)
	_wave.custom_minimum_size.y = 56 * EditorInterface.get_editor_scale()
	_wave.draw.connect(_draw_wave)
	_error.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_error.hide()
	var actions := HFlowContainer.new()
	_add_button(actions, "Play", _preview)
	_add_button(actions, "Randomize", func() -> void: _change("Randomize", KnellSoundData.zzfx_randomize(randi())))
	_add_button(actions, "Mutate", func() -> void: _change("Mutate", KnellSoundData.zzfx_mutate(_sound.line, randi())))
	_add_button(actions, "Paste", func() -> void: _change("Paste", DisplayServer.clipboard_get().strip_edges()))
	var presets := HFlowContainer.new()
	for preset in KnellZzfx.get_presets():
		var label := preset.capitalize()
		_add_button(presets, label, func() -> void: _change(label, KnellZzfx.from_preset(preset).line))
	for child: Node in [_player, _wave, actions, presets, _error]:
		add_child(child)


func _add_button(row: Container, label: String, action: Callable) -> void:
	var button := Button.new()
	button.name = label
	button.text = label
	button.disabled = label != "Play" and _is_read_only()
	button.size_flags_horizontal = SIZE_EXPAND_FILL
	button.pressed.connect(action)
	row.add_child(button)


# An edit to a sound that is built into another scene would not be saved.
func _is_read_only() -> bool:
	var file := _sound.resource_path.get_slice("::", 0)
	var scene := EditorInterface.get_edited_scene_root()
	return file.get_extension() in ["tscn", "scn"] and not (scene and scene.scene_file_path == file)


func _change(action: String, line: String) -> void:
	_error.text = KnellSoundData.zzfx_error(line)
	_error.visible = not _error.text.is_empty()
	if _error.visible:
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("ZzFX: " + action, UndoRedo.MERGE_DISABLE, _sound)
	history.add_do_property(_sound, &"line", line)
	history.add_undo_property(_sound, &"line", _sound.line)
	history.commit_action()
	EditorInterface.set_object_edited(_sound, true)
	_preview()


func _preview() -> void:
	_player.stream = _sound.to_wav()
	_player.play()


func _draw_wave() -> void:
	var pcm := _sound.to_wav().data
	var area := _wave.size
	var frames := pcm.size() >> 1
	var colour := get_theme_color(&"accent_color", &"Editor")
	_wave.draw_rect(Rect2(Vector2.ZERO, area), get_theme_color(&"dark_color_2", &"Editor"))
	for x in int(area.x) if frames else 0:
		var first := int(x * frames / area.x)
		var peak := 0
		for frame in range(first, mini(first + 128, frames), 2):
			peak = maxi(peak, absi(pcm.decode_s16(frame * 2)))
		var half := maxf(sqrt(peak / 32768.0) * area.y / 2, 0.5)
		_wave.draw_line(Vector2(x, area.y / 2 - half), Vector2(x, area.y / 2 + half), colour)
	var length := "%.2f s" % _sound.get_length()
	var corner := Vector2(0, get_theme_default_font_size())
	_wave.draw_string(get_theme_default_font(), corner, length, HORIZONTAL_ALIGNMENT_RIGHT, area.x - 4)
