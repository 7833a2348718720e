//go:build ros2

package rcl

/*
#include <stdlib.h>
#include "endpoint.h"
*/
import "C"

import (
	"fmt"
	"unsafe"

	"bt_executor/rosbridge/native"
)

// typeLoader finds a type in the libraries that rosidl generated for its
// package. After a failure it does nothing, and keeps the error.
type typeLoader struct {
	native.TypeName
	err error
}

func newTypeLoader(full string) *typeLoader {
	name, err := native.ParseType(full)
	return &typeLoader{name, err}
}

func loadMessage(full string) (C.message_type, error) {
	l := newTypeLoader(full)
	message := l.message("")
	return message, l.err
}

func loadService(full string) (C.service_type, error) {
	l := newTypeLoader(full)
	service := C.service_type{
		support:  (*C.rosidl_service_type_support_t)(l.support("service", "")),
		request:  l.message("_Request"),
		response: l.message("_Response"),
	}
	return service, l.err
}

func (l *typeLoader) message(suffix string) C.message_type {
	return C.message_type{
		support: (*C.rosidl_message_type_support_t)(l.support("message", suffix)),
		create:  (*[0]byte)(l.symbol("generator_c", l.cName(suffix)+"__create")),
		destroy: (*[0]byte)(l.symbol("generator_c", l.cName(suffix)+"__destroy")),
	}
}

func (l *typeLoader) cName(suffix string) string {
	return l.Package + "__" + l.Kind + "__" + l.Name + suffix
}

func (l *typeLoader) support(kind, suffix string) unsafe.Pointer {
	getter := l.symbol("typesupport_c", "rosidl_typesupport_c__get_"+kind+"_type_support_handle__"+l.cName(suffix))
	if getter == nil {
		return nil
	}
	return C.call_getter(getter)
}

func (l *typeLoader) symbol(generator, name string) (symbol unsafe.Pointer) {
	if l.err != nil {
		return nil
	}
	cLibrary, cName := C.CString("lib"+l.Package+"__rosidl_"+generator+".so"), C.CString(name)
	defer free(cLibrary)
	defer free(cName)
	if err := goError(C.find_symbol(cLibrary, cName, &symbol)); err != nil {
		l.err = fmt.Errorf("the type is not installed: build or install %s and source its workspace (%w)", l.Package, err)
	}
	return symbol
}
