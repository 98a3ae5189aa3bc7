---@param settings table
function love.conf(settings)
  settings.window.title = "Tag"
  settings.window.width, settings.window.height = 576, 624
  settings.modules.audio, settings.modules.sound = false, false
  if arg[2] == "--trace" then settings.modules.window, settings.modules.graphics = false, false end
end
