@tool
extends EditorPlugin

const ZzfxPanel := preload("zzfx_panel.gd")


class ZzfxInspector:
	extends EditorInspectorPlugin

	func _can_handle(object: Object) -> bool:
		return object is KnellZzfx

	func _parse_begin(object: Object) -> void:
		add_custom_control(ZzfxPanel.new(object as KnellZzfx))


var _inspector := ZzfxInspector.new()


func _enter_tree() -> void:
	add_inspector_plugin(_inspector)


func _exit_tree() -> void:
	remove_inspector_plugin(_inspector)
