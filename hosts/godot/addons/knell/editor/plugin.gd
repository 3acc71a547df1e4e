@tool
extends EditorPlugin

const ZzfxPanel := preload("zzfx_panel.gd")


class ZzfxInspector:
	extends EditorInspectorPlugin

	func _can_handle(object: Object) -> bool:
		return object is KnellZzfx

	func _parse_begin(object: Object) -> void:
		add_custom_control(ZzfxPanel.new(object as KnellZzfx))


# Offers the project's buses in a list, as Godot's own players do.
class BusInspector:
	extends EditorInspectorPlugin

	func _can_handle(object: Object) -> bool:
		return object is KnellPlayer3D or object is KnellWorld3D

	func _parse_property(
		object: Object, type: Variant.Type, property: String, hint: PropertyHint, _text: String, usage: int, _wide: bool
	) -> bool:
		if property != "bus" or hint != PROPERTY_HINT_NONE:
			return false
		var names := ",".join(range(AudioServer.bus_count).map(AudioServer.get_bus_name))
		var list := EditorInspector.instantiate_property_editor(object, type, property, PROPERTY_HINT_ENUM, names, usage)
		add_property_editor(property, list)
		return true


var _inspectors: Array[EditorInspectorPlugin] = [ZzfxInspector.new(), BusInspector.new()]


func _enter_tree() -> void:
	for inspector in _inspectors:
		add_inspector_plugin(inspector)


func _exit_tree() -> void:
	for inspector in _inspectors:
		remove_inspector_plugin(inspector)
