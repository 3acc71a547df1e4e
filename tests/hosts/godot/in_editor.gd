@tool
extends Node
# Runs when the editor opens its scene with --test: presses the ZzFX panel's buttons, and listens to the editor's bus.

var _failures := 0
var _tap := AudioEffectCapture.new()


func _ready() -> void:
	if "--test" not in OS.get_cmdline_user_args():
		return
	_tap.buffer_length = 60.0
	AudioServer.add_bus_effect(0, _tap)
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning() or EditorInterface.get_edited_scene_root() != self:
		await get_tree().process_frame
	var foreign: KnellZzfx = $Demo.get("shot")
	await _inspect(foreign)
	_check(_button("Mutate").disabled, "another scene's sound cannot be changed")
	var sound := KnellZzfx.new()
	await _inspect(sound)
	_check(await _peak() == 0.0, "editing a scene is silent")
	var history := EditorInterface.get_editor_undo_redo()
	for label: String in ["Laser", "Randomize", "Mutate"]:
		var before := sound.line
		seed(1)
		_button(label).pressed.emit()
		_check(sound.line != before, label + " changes the sound")
		_check(await _peak() > 0.001, label + " plays it")
		history.get_history_undo_redo(history.get_object_history_id(sound)).undo()
		_check(sound.line == before, label + " is undone")
	await _inspect($Demo/Generator)
	var lists := EditorInterface.get_inspector().find_children("*", "OptionButton", true, false)
	_check(lists.any(func(list: OptionButton) -> bool: return list.text == "Master"), "a bus is picked from a list")
	EditorInterface.inspect_object(null)
	await _peak()
	AudioServer.remove_bus_effect(0, 0)
	get_tree().quit(_failures)


func _inspect(object: Object) -> void:
	while EditorInterface.get_inspector().get_edited_object() != object:
		EditorInterface.inspect_object(object)
		for frame in 3:
			await get_tree().process_frame


func _button(label: String) -> Button:
	return EditorInterface.get_inspector().find_child(label, true, false)


func _check(is_true: bool, what: String) -> void:
	print("ok " if is_true else "FAILED ", what)
	_failures += int(not is_true)


# Of all that the editor has played since the last call, and of 0.3 s more.
func _peak() -> float:
	var end := _tap.get_frames_available() + 14400
	while _tap.get_frames_available() < end:
		await get_tree().process_frame
	await get_tree().process_frame
	var peak := 0.0
	for pair in _tap.get_buffer(_tap.get_frames_available()):
		peak = maxf(peak, absf(pair.x))
	return peak
