@tool
extends Node
# Runs when the editor opens its scene with --test: presses the ZzFX panel's buttons, and listens to the editor's bus.

var _failures := 0


func _ready() -> void:
	if "--test" not in OS.get_cmdline_user_args():
		return
	var tap := AudioEffectCapture.new()
	tap.buffer_length = 30.0
	AudioServer.add_bus_effect(0, tap)
	await _wait(1.0)
	var foreign: KnellZzfx = $Demo.get("shot")
	EditorInterface.edit_resource(foreign)
	await _wait(0.3)
	_check(_button("Mutate").disabled, "another scene's sound cannot be changed")
	var sound := KnellZzfx.new()
	EditorInterface.edit_resource(sound)
	await _wait(0.3)
	_check(_peak(tap) == 0.0, "editing a scene is silent")
	var history := EditorInterface.get_editor_undo_redo()
	for label: String in ["Randomize", "Mutate", "Laser"]:
		var before := sound.line
		_button(label).pressed.emit()
		_check(sound.line != before, label + " changes the sound")
		await _wait(0.3)
		_check(_peak(tap) > 0.003, label + " plays it")
		history.get_history_undo_redo(history.get_object_history_id(sound)).undo()
		_check(sound.line == before, label + " is undone")
	AudioServer.remove_bus_effect(0, 0)
	EditorInterface.inspect_object(null)
	await _wait(0.3)
	get_tree().quit(_failures)


func _wait(seconds: float) -> void:
	await get_tree().create_timer(seconds).timeout


func _button(label: String) -> Button:
	return EditorInterface.get_inspector().find_child(label, true, false)


func _check(is_true: bool, what: String) -> void:
	print("ok " if is_true else "FAILED ", what)
	_failures += int(not is_true)


static func _peak(tap: AudioEffectCapture) -> float:
	var peak := 0.0 if tap.get_frames_available() > 0 else NAN
	for pair in tap.get_buffer(tap.get_frames_available()):
		peak = maxf(peak, absf(pair.x))
	return peak
