add_layer(mcp server)
