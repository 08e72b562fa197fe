/* Expat, which only a job whose input has XMP loads. */
#include <limits.h>

#include <expat.h>

#include "media/module.h"

static bool parse(const char *text, size_t size, const struct xml_handlers *handlers, void *opaque)
{
    XML_Parser parser = XML_ParserCreateNS("UTF-8", NAME_SEPARATOR);
    if (!parser)
        return false;
    XML_SetReturnNSTriplet(parser, 1);
    XML_SetUserData(parser, opaque);
    XML_SetElementHandler(parser, handlers->start, handlers->end);
    XML_SetCharacterDataHandler(parser, handlers->text);
    XML_Parse(parser, text, size < INT_MAX / 4 ? (int)size : INT_MAX / 4, 1);
    const bool has_memory = XML_GetErrorCode(parser) != XML_ERROR_NO_MEMORY;
    XML_ParserFree(parser);
    return has_memory;
}

MODULE_EXPORT const struct xml_module seamcarve_xml_module = {SC_VERSION, parse};
